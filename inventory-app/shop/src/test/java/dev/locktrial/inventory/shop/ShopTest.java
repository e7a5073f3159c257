package dev.locktrial.inventory.shop;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.inventory.Order;
import dev.locktrial.inventory.Outcome;
import dev.locktrial.inventory.Stock;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.contract.Locks;
import dev.locktrial.trial.subject.ServiceLock;
import dev.locktrial.trial.subject.TrialLock;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** One shop on real servers, through HTTP. */
@Tag("servers")
class ShopTest {
  private static final String[] TOKEN = {"Authorization", "Bearer secret"};

  @AutoClose private static final Cluster LOCKS = Clusters.redis();
  @AutoClose private static final Cluster STOCK = Clusters.redis();
  private static final Route TO_LOCKS = LOCKS.openRoute();
  private static final Route TO_STOCK = STOCK.openRoute();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static ConfigurableApplicationContext shop;

  private final String product = UUID.randomUUID().toString();

  @BeforeAll
  static void start() {
    shop =
        SpringApplication.run(
            ShopApplication.class,
            "--server.port=0",
            "--shop.stock-url=" + TO_STOCK.url(),
            "--shop.restock-token=secret",
            "--shop.max-wait=300ms",
            "--locktrial.url=" + TO_LOCKS.url() + "?sitOut=0s");
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  @BeforeEach
  void restock() {
    eventually()
        .until(
            () -> send("PUT", product + "/stock", "{\"quantity\": 2}", TOKEN).statusCode() == 200);
  }

  @Test
  void itSellsItsStockAndIsThenSoldOut() {
    assertThat(buy().statusCode()).isEqualTo(201);
    assertThat(buy().body()).contains("\"unit\":1");
    assertProblem(buy(), 409, "sold-out");
    assertRemaining(0);
  }

  @Test
  void aKeyBuysOnceHoweverManySendItAtOnce() {
    List<Future<HttpResponse<String>>> repeats =
        Stream.generate(() -> inBackground(() -> buy("Idempotency-Key", "order-1")))
            .limit(8)
            .toList();

    assertThat(repeats)
        .map(Locks::result)
        .allMatch(answer -> answer.body().contains("\"unit\":2"))
        .map(HttpResponse::statusCode)
        .containsOnlyOnce(201)
        .containsOnly(200, 201);
    assertRemaining(1);
  }

  @Test
  void busyAndUnavailableAreToldApart() {
    try (LockService other = LockService.connect(LOCKS.url() + "?sitOut=0s");
        Lease held = take(other, "product:" + product)) {
      assertProblem(buy(), 429, "busy");
    }
    TO_LOCKS.cut();
    HttpResponse<String> noLock = buy();
    TO_LOCKS.heal();
    TO_STOCK.cut();
    HttpResponse<String> noStock = send("GET", product, "");
    TO_STOCK.heal();

    assertProblem(noLock, 503, "lock-unavailable");
    assertThat(noLock.headers().firstValue("Retry-After")).isPresent();
    assertProblem(noStock, 502, "stock-unavailable");
    eventually().untilAsserted(() -> assertRemaining(2));
  }

  @Test
  void aHolderThatWasOvertakenNeitherSellsNorRestocks() {
    try (Stock stock = Stock.connect(STOCK.url())) {
      stock.read(new Order(product, Optional.empty()), Long.MAX_VALUE);
    }

    assertProblem(buy(), 503, "lock-lost");
    assertProblem(send("PUT", product + "/stock", "{\"quantity\":9}", TOKEN), 503, "lock-lost");
    assertRemaining(2);

    send("PUT", product + "/stock?clearFence=true", "{\"quantity\":9}", TOKEN);
    assertThat(buy().body()).contains("\"unit\":9");
  }

  @Test
  void aSaleStandsWhenItsLeaseIsLostBeforeTheRelease() {
    LockService locks = LockService.connect("memory:");
    TrialLock losing =
        (name, wait, work) ->
            new ServiceLock(locks)
                .tryWithLock(
                    name,
                    wait,
                    _ -> {
                      try (locks) {
                        work.accept(TrialLock.Held.SILENT);
                      }
                    });
    Shop seller = new Shop(shop.getBean(Stock.class), losing, shop.getBean(ShopProperties.class));

    assertThat(seller.buy(new Order(product, Optional.empty())).plain()).isEqualTo(Outcome.SOLD);
    assertRemaining(1);
  }

  @Test
  void badInputIsRefusedAndChangesNothing() {
    Object keys = RedisCommand.send(STOCK.primary(), "DBSIZE");
    for (String body :
        List.of(
            "",
            "null",
            "5",
            "{",
            "{}",
            "{\"quantity\":-1}",
            "{\"quantity\":1.5}",
            "{\"quantity\":\"3\"}",
            "{\"quantity\":99999999999999999999}",
            "{\"quantity\":3} x",
            "[".repeat(1000),
            " ".repeat(2000) + "{\"quantity\":3}")) {
      assertProblem(send("PUT", product + "/stock", body, TOKEN), 400, "bad-input");
    }
    assertProblem(send("PUT", product + "/stock", "{\"quantity\":9}"), 401, "wrong-token");
    assertProblem(
        send("PUT", product + "/stock", "{\"quantity\":9}", "Authorization", "Bearer secre"),
        401,
        "wrong-token");
    assertProblem(buy("Idempotency-Key", "k".repeat(256)), 400, "bad-input");
    assertProblem(send("POST", "a%20%7Bb%7D/purchases", ""), 400, "bad-input");
    assertProblem(send("POST", "never-stocked/purchases", ""), 404, "no-such-product");
    assertThat(send("DELETE", product, "").statusCode()).isEqualTo(405);
    assertThat(buy("Accept", "text/xml").statusCode()).isEqualTo(406);

    assertRemaining(2);
    assertThat(RedisCommand.send(STOCK.primary(), "DBSIZE")).isEqualTo(keys);
  }

  @Test
  void itListensOnLoopback() {
    assertThat(shop.getEnvironment().getProperty("server.address")).isEqualTo("127.0.0.1");
  }

  private void assertRemaining(int count) {
    assertThat(send("GET", product, "").body()).contains("\"remaining\":" + count + ",");
  }

  private static void assertProblem(HttpResponse<String> answer, int status, String type) {
    assertThat(answer.body()).contains("urn:locktrial:shop:" + type);
    assertThat(answer.statusCode()).isEqualTo(status);
    assertThat(answer.headers().firstValue("Content-Type")).contains("application/problem+json");
  }

  private HttpResponse<String> buy(String... headers) {
    return send("POST", product + "/purchases", "", headers);
  }

  private static HttpResponse<String> send(
      String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:"
                        + shop.getEnvironment().getProperty("local.server.port")
                        + "/products/"
                        + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    return result(
        HTTP.sendAsync(
            (headers.length == 0 ? request : request.headers(headers)).build(),
            HttpResponse.BodyHandlers.ofString()));
  }
}
