package dev.locktrial.inventory.shop;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.inventory.Order;
import dev.locktrial.inventory.Purchase;
import dev.locktrial.inventory.Receipt;
import dev.locktrial.inventory.Stock;
import dev.locktrial.inventory.StockException;
import dev.locktrial.support.Failures;
import dev.locktrial.trial.subject.TrialLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/**
 * Sells and restocks under each product's lock. Each failure is thrown as a {@link Refusal}.
 * Thread-safe.
 */
@Service
final class Shop {
  private static final Logger LOG = LoggerFactory.getLogger(Shop.class);
  private static final String REPEAT = ". Repeat the request with the same Idempotency-Key";

  private final Stock stock;
  private final TrialLock lock;
  private final Duration maxWait;
  private final boolean fenced;

  /** No product is ever removed, so one that has been seen need not be looked for again. */
  private final Set<String> products = ConcurrentHashMap.newKeySet();

  Shop(Stock stock, TrialLock lock, ShopProperties settings) {
    this.stock = stock;
    this.lock = lock;
    this.maxWait = settings.maxWait();
    this.fenced = settings.fenced();
  }

  long remaining(String product) {
    long count = onStock(product, () -> stock.remaining(product).plain());
    products.add(product);
    return count;
  }

  /** Gives the receipt of a sale, or of this order's earlier one. */
  Receipt buy(Order order) {
    // A fenced read stores a stamp under any name that a caller sends, so unknown products are
    // refused before the lock is taken.
    if (!products.contains(order.item())) {
      remaining(order.item());
    }
    Receipt receipt = underLock(order.item(), token -> Purchase.of(stock, order).buy(token));
    return switch (receipt.plain()) {
      case SOLD, REPEATED -> receipt;
      case SOLD_OUT -> throw Refusal.SOLD_OUT.because("There is no " + order.item() + " left");
      case REFUSED ->
          throw Refusal.LOCK_LOST.because(
              "The lock passed to someone else, so nothing was sold" + REPEAT);
      case UNKNOWN ->
          throw Refusal.STOCK_UNAVAILABLE.because(
              "The sale may or may not have been recorded" + REPEAT);
    };
  }

  void restock(String product, long quantity, boolean clearsFence) {
    underLock(
        product,
        token -> {
          if (token.isEmpty() || clearsFence) {
            stock.restock(product, quantity);
          } else {
            stock.restock(product, quantity, token.getAsLong());
          }
          return true;
        });
  }

  private <T> T underLock(String product, Function<OptionalLong, T> work) {
    List<T> done = new ArrayList<>(1);
    try {
      lock.tryWithLock(
          "product:" + product,
          maxWait,
          held -> {
            OptionalLong token = fenced ? held.token() : OptionalLong.empty();
            done.add(onStock(product, () -> work.apply(token)));
          });
    } catch (Refusal.Refused e) {
      throw e;
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      LOG.warn("The lock of {} failed: {}", product, Failures.describe(e));
      // A release that fails does not undo a sale, and the buyer must hear of that.
      if (done.isEmpty()) {
        throw Refusal.LOCK_UNAVAILABLE.because(
            "The lock's store cannot be used, so nothing was changed");
      }
    }
    if (done.isEmpty()) {
      throw Refusal.BUSY.because(
          "Others had the lock for " + maxWait.toMillis() + " ms, so nothing was changed");
    }
    return done.getFirst();
  }

  private static <T> T onStock(String product, Supplier<T> step) {
    try {
      return step.get();
    } catch (NoSuchElementException e) {
      throw Refusal.NO_SUCH_PRODUCT.because(product + " has never been stocked");
    } catch (FencedOutException e) {
      throw Refusal.LOCK_LOST.because(
          "A later token has read "
              + product
              + ", so nothing was changed. If the shop has moved to another lock store, restock with ?clearFence=true");
    } catch (StockException e) {
      LOG.warn("The stock of {} failed: {}", product, Failures.describe(e));
      throw Refusal.STOCK_UNAVAILABLE.because("The stock's server cannot be used");
    }
  }
}
