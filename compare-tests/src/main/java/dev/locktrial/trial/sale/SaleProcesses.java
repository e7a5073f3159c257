package dev.locktrial.trial.sale;

import dev.locktrial.inventory.Stock;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.support.Closer;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** The processes of a sale. Closing it stops them all, and so does the end of this JVM. */
public final class SaleProcesses implements AutoCloseable {
  /** Where the logs go, within the results. */
  public static final String FOLDER = "sale";

  private final SalePlan plan;
  private final Path logs;
  private final String token = UUID.randomUUID().toString();
  private final Closer closer = new Closer();
  private final List<SpringApp> shops = new ArrayList<>();
  private Optional<Cluster> lockServers = Optional.empty();
  private Optional<Route> victimsStock = Optional.empty();
  private String stockUrl = "";
  private String address = "";
  private Duration startUp = Duration.ZERO;

  private SaleProcesses(SalePlan plan, Path logs) {
    this.plan = plan;
    this.logs = logs;
  }

  /** Returns once every shop can take the lock, and has answered through the gateway. */
  public static SaleProcesses start(SalePlan plan, Path out, Consumer<String> progress)
      throws IOException, InterruptedException {
    progress.accept(
        "Starting the servers, a registry, a gateway and %s shops on %s."
            .formatted(plan.instances(), plan.lock().name()));
    SaleProcesses processes = new SaleProcesses(plan, Files.createDirectories(out.resolve(FOLDER)));
    long began = System.nanoTime();
    try {
      processes.start();
    } catch (RuntimeException | InterruptedException e) {
      processes.close();
      throw e;
    }
    processes.startUp = Duration.ofNanos(System.nanoTime() - began);
    progress.accept(
        "Ready in " + processes.startUp.toSeconds() + " s at " + processes.address + ".");
    return processes;
  }

  /** Where buyers reach the shops. */
  public String address() {
    return address;
  }

  public void restock(String product, long quantity) {
    // The request goes straight to the last shop, which no fault touches.
    Http.Answer answer =
        Http.send(
            "PUT",
            shops.getLast().address() + "/products/" + product + "/stock",
            Map.of("Authorization", "Bearer " + token),
            "{\"quantity\":" + quantity + "}");
    if (answer.status() != 200) {
      throw new SaleException(
          "Restocking failed with status %s: %s"
              .formatted(answer.status(), answer.body().path("detail").asString("")));
    }
  }

  /** Writes the token for restocking to a file that only this user can read. */
  public Path saveToken() throws IOException {
    Path file =
        Files.createFile(
            logs.resolve("restock-token"),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    return Files.writeString(file, token);
  }

  Duration startUp() {
    return startUp;
  }

  List<String> shopNames() {
    return shops.stream().map(shop -> shop.name()).toList();
  }

  /** Reads the stock's own server, so that the audit does not depend on a shop's answer. */
  long remaining(String product) {
    try (Stock stock = Stock.connect(stockUrl)) {
      return stock.remaining(product).plain();
    }
  }

  /** The shop that a fault is injected into. */
  SpringApp victim() {
    return shops.getFirst();
  }

  Route victimsStock() {
    return victimsStock.orElseThrow();
  }

  Cluster lockServers() {
    return lockServers.orElseThrow();
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private void start() throws InterruptedException {
    Port registryPort = Port.reserve();
    Map<String, String> registered =
        Map.of(
            "eureka.client.enabled",
            "true",
            "eureka.client.service-url.defaultZone",
            "http://" + registryPort.address() + "/eureka/");
    SpringApp registry = launch("registry", "registry", registryPort, Map.of());
    lockServers = Catalogue.load().start(plan.lock().servers(), Deployment.USUAL).map(closer::add);
    Cluster stockServer =
        plan.stockInPostgres()
            ? Clusters.postgres(ServerOptions.defaults().withSetting("max_connections", "200"))
            : Clusters.redis();
    closer.add(stockServer);
    stockUrl = stockServer.url();
    victimsStock =
        plan.fault() == SaleFault.NONE ? Optional.empty() : Optional.of(stockServer.openRoute());
    for (int number = 1; number <= plan.instances(); number++) {
      Map<String, String> settings = new HashMap<>(registered);
      settings.putAll(lockSettings());
      settings.put("shop.instance", "shop-" + number);
      settings.put("shop.restock-token", token);
      settings.put("shop.fenced", Boolean.toString(plan.fenced()));
      // The long time-out keeps the shop waiting for a reply that the fault holds back.
      String routed =
          victimsStock
              .map(route ->
                  LockUrl.withOptions(
                      route.url(), plan.stockInPostgres() ? "socketTimeout=300" : "timeout=5m"))
              .orElse(stockUrl);
      settings.put("shop.stock-url", number == 1 ? routed : stockUrl);
      shops.add(launch("shop-" + number, "shop", Port.reserve(), settings));
    }
    SpringApp gateway = launch("gateway", "gateway", Port.reserve(), registered);
    address = gateway.address() + "/shop-api";

    registry.await("answer", () -> Http.get(registry.address() + "/eureka/apps").status() == 200);
    for (SpringApp shop : shops) {
      shop.await(
          "take its lock", () -> Http.get(shop.address() + "/actuator/health").status() == 200);
    }
    restock(FlashSale.PRODUCT, plan.stock());
    Set<String> reached = new HashSet<>();
    gateway.await(
        "reach every shop",
        () -> {
          shops.forEach(shop ->
              reached.add(
                  Http.get(address + "/products/" + FlashSale.PRODUCT)
                      .body()
                      .path("shop")
                      .asString("")));
          return reached.containsAll(shopNames());
        });
  }

  private Map<String, String> lockSettings() {
    String servers = lockServers.map(Cluster::url).orElse("");
    return plan.lock()
        .lockUrl(servers, plan.term())
        .map(url -> Map.of("locktrial.url", url))
        .orElseGet(() ->
            Map.of(
                "shop.recipe",
                plan.lock().name(),
                "shop.recipe-url",
                servers,
                "shop.recipe-term",
                plan.term().toMillis() + "ms"));
  }

  private SpringApp launch(String name, String jar, Port port, Map<String, String> settings) {
    return closer.add(SpringApp.start(name, jar, port, settings, logs));
  }
}
