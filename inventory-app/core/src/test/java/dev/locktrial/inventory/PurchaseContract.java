package dev.locktrial.inventory;

import static dev.locktrial.inventory.Outcome.REFUSED;
import static dev.locktrial.inventory.Outcome.SOLD;
import static dev.locktrial.inventory.Outcome.SOLD_OUT;
import static dev.locktrial.inventory.Outcome.UNKNOWN;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Route;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What a purchase does, on whichever server keeps the stock. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PurchaseContract {
  private static final String ITEM = "phone";

  private static final Order ANY = new Order(ITEM, Optional.empty());

  Cluster server;
  Stock stock;
  private Purchase purchase;

  abstract Cluster startServer();

  @BeforeAll
  void start() {
    server = startServer();
    stock = Stock.connect(server.url());
    purchase = Purchase.fromBothCounters(stock, ITEM);
  }

  @AfterAll
  void stop() {
    stock.close();
    server.close();
  }

  @BeforeEach
  void restock() {
    stock.restock(ITEM, 2);
  }

  @Test
  void bothCountersFallToZeroAndNoFurther() {
    assertThat(purchase.buy(token(1))).satisfies(outcomes(SOLD, SOLD));
    assertThat(purchase.buy(token(2))).satisfies(outcomes(SOLD, SOLD));
    assertThat(purchase.buy(token(3))).satisfies(outcomes(SOLD_OUT, SOLD_OUT));
    assertThat(stock.remaining(ITEM)).isEqualTo(new Counts(0, 0));
  }

  @Test
  void withNoTokenOnlyThePlainCounterFalls() {
    assertThat(purchase.buy(OptionalLong.empty()))
        .isEqualTo(new Receipt(SOLD, Optional.empty(), 2));
    assertThat(stock.remaining(ITEM)).isEqualTo(new Counts(1, 2));
  }

  @Test
  void aHolderOvertakenBeforeItsWriteOversellsOnlyThePlainCounter() {
    Receipt stale = purchase.buy(token(1), counts -> purchase.buy(token(2)));

    assertThat(stale).satisfies(outcomes(SOLD, REFUSED));
    assertThat(stock.remaining(ITEM)).isEqualTo(new Counts(1, 1));
  }

  @Test
  void aRefusedReadStillCallsBackOnceAndSellsFromThePlainCounter() {
    purchase.buy(token(2));
    List<Counts> seen = new ArrayList<>();

    assertThat(purchase.buy(token(1), seen::add)).satisfies(outcomes(SOLD, REFUSED));
    assertThat(seen).containsExactly(new Counts(1, 1));
    assertThat(stock.remaining(ITEM)).isEqualTo(new Counts(0, 1));
  }

  @Test
  void eachCounterSellsOutByItself() {
    stock.writePlain(ANY, 0);
    assertThat(purchase.buy(token(1))).satisfies(outcomes(SOLD_OUT, SOLD));
    assertThat(purchase.buy(token(2), counts -> stock.writePlain(ANY, 5)))
        .satisfies(outcomes(SOLD_OUT, SOLD));
    assertThat(purchase.buy(token(3))).satisfies(outcomes(SOLD, SOLD_OUT));
    assertThat(stock.remaining(ITEM)).isEqualTo(new Counts(4, 0));
  }

  @Test
  void restockingVoidsAPurchaseInProgressAndAdmitsLowerTokens() {
    assertThat(purchase.buy(token(100), counts -> stock.restock(ITEM, 9)).fenced())
        .contains(REFUSED);
    assertThat(purchase.buy(token(1)).fenced()).contains(SOLD);
    assertThat(stock.remaining(ITEM).fenced()).isEqualTo(8);
  }

  @Test
  void aFencedRestockAddsAnItemAndIsRefusedAfterALaterSale() {
    stock.restock("case", 5, 1);
    Purchase.fromBothCounters(stock, "case").buy(OptionalLong.of(3));

    assertThatThrownBy(() -> stock.restock("case", 5, 2)).isInstanceOf(FencedOutException.class);
    assertThat(stock.remaining("case")).isEqualTo(new Counts(4, 4));
  }

  @Test
  void aWriteWithNoAnswerIsUnknown() {
    try (Route route = server.openRoute();
        Stock remote = Stock.connect(with(route.url(), "connectTimeout=2"))) {
      Receipt receipt =
          Purchase.fromBothCounters(remote, ITEM).buy(token(1), counts -> route.cut());

      assertThat(receipt).satisfies(outcomes(UNKNOWN, UNKNOWN));
    }
  }

  @Test
  void anItemThatWasNeverStockedIsAnError() {
    Purchase unknown = Purchase.fromBothCounters(stock, "tablet");

    assertThatThrownBy(() -> unknown.buy(token(1))).isInstanceOf(NoSuchElementException.class);
    assertThatThrownBy(() -> unknown.buy(OptionalLong.empty()))
        .isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void theFencedCounterIsExactWithNoLockAndOneTokenForAll() throws Exception {
    stock.restock(ITEM, 1000);
    Callable<Receipt> buyer = () -> purchase.buy(token(1));
    ExecutorService buyers = Executors.newFixedThreadPool(8);
    long sold = 0;
    try {
      for (Future<Receipt> receipt : buyers.invokeAll(Collections.nCopies(400, buyer))) {
        sold += receipt.get().fenced().orElseThrow() == SOLD ? 1 : 0;
      }
    } finally {
      buyers.shutdown();
    }

    assertThat(sold).isPositive().isEqualTo(1000 - stock.remaining(ITEM).fenced());
  }

  @Test
  void aRepeatedOrderBuysOnceEvenAfterTheStockIsGone() {
    String awkward = "'; --\u00e9 plain";
    assertThat(ordered(awkward).buy(token(1)).unit()).isEqualTo(2);
    assertThat(ordered("unfenced").buy(OptionalLong.empty()).unit()).isEqualTo(1);

    assertThat(ordered(awkward).buy(token(2)))
        .satisfies(outcomes(Outcome.REPEATED, Outcome.REPEATED))
        .returns(2L, Receipt::unit);
    assertThat(ordered("unfenced").buy(OptionalLong.empty()))
        .isEqualTo(new Receipt(Outcome.REPEATED, Optional.empty(), 1));
    assertThat(ordered("late").buy(token(3)).plain()).isEqualTo(SOLD_OUT);
    assertThat(stock.remaining(ITEM).plain()).isZero();
  }

  @Test
  void aShopThatIsFencedOutSellsNothingAndRecordsNoOrder() {
    Receipt stale = ordered("stale").buy(token(1), counts -> ordered("successor").buy(token(2)));

    assertThat(stale).satisfies(outcomes(REFUSED, REFUSED));
    assertThat(ordered("stale").buy(token(1))).satisfies(outcomes(REFUSED, REFUSED));
    assertThat(stock.remaining(ITEM)).isEqualTo(new Counts(1, 1));
    assertThat(ordered("stale").buy(token(3))).satisfies(outcomes(SOLD, SOLD));
  }

  private static OptionalLong token(long number) {
    return OptionalLong.of((1L << 60) + number);
  }

  private static Consumer<Receipt> outcomes(Outcome plain, Outcome fenced) {
    return receipt ->
        assertThat(List.of(receipt.plain(), receipt.fenced().orElseThrow()))
            .containsExactly(plain, fenced);
  }

  private Purchase ordered(String key) {
    return Purchase.of(stock, new Order(ITEM, Optional.of(key)));
  }
}
