package dev.locktrial.inventory;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * Buys one of an item as an application would: it reads the count, then writes one less. That is
 * only right under a lock, which is the point, since an atomic decrement would hide a broken one.
 * Both counters share one read and one write. Thread-safe.
 */
public final class Purchase {
  private final Stock stock;
  private final Order order;
  private final boolean plainGoesOn;

  private Purchase(Stock stock, Order order, boolean plainGoesOn) {
    this.stock = stock;
    this.order = order;
    this.plainGoesOn = plainGoesOn;
  }

  /**
   * For a shop. Its count is the plain one, which a purchase with a token writes only behind the
   * fence.
   */
  public static Purchase of(Stock stock, Order order) {
    return new Purchase(stock, order, false);
  }

  /**
   * For the trial. When the fence refuses, or the write gets no answer, the plain counter goes on
   * alone, as it would in a shop that has no fence.
   */
  public static Purchase fromBothCounters(Stock stock, String item) {
    return new Purchase(stock, new Order(item, Optional.empty()), true);
  }

  /** Buys with nothing between the read and the write. */
  public Receipt buy(OptionalLong token) {
    return buy(token, counts -> {});
  }

  /**
   * Buys from the plain counter and, given a token, from the fenced one.
   *
   * @param beforeWrite is given what was read, even if nothing will be written. If it throws,
   *     nothing is.
   * @throws StockException if the read failed, so that nothing was sold
   */
  public Receipt buy(OptionalLong token, Consumer<Counts> beforeWrite) {
    if (token.isEmpty()) {
      return buyPlain(beforeWrite, Optional.empty());
    }
    Reading<Shelf> reading;
    try {
      reading = stock.read(order, token.getAsLong());
    } catch (FencedOutException e) {
      Optional<Outcome> refused = Optional.of(Outcome.REFUSED);
      return plainGoesOn
          ? buyPlain(beforeWrite, refused)
          : new Receipt(Outcome.REFUSED, refused, 0);
    }
    Shelf shelf = reading.value();
    beforeWrite.accept(shelf.counts());
    if (shelf.bought().isPresent()) {
      return sellPlain(shelf, Optional.of(Outcome.REPEATED));
    }
    return shelf.counts().fenced() > 0
        ? sellBoth(shelf, reading.stamp())
        : sellPlain(shelf, Optional.of(Outcome.SOLD_OUT));
  }

  private Receipt buyPlain(Consumer<Counts> beforeWrite, Optional<Outcome> fenced) {
    Shelf shelf = stock.read(order);
    beforeWrite.accept(shelf.counts());
    return sellPlain(shelf, fenced);
  }

  private Receipt sellBoth(Shelf shelf, Stamp stamp) {
    long unit = shelf.counts().plain();
    Outcome fenced;
    try {
      stock.write(
          order,
          stamp,
          shelf.counts().fenced() - 1,
          unit > 0 ? OptionalLong.of(unit - 1) : OptionalLong.empty());
      return new Receipt(
          unit > 0 ? Outcome.SOLD : Outcome.SOLD_OUT, Optional.of(Outcome.SOLD), unit);
    } catch (FencedOutException e) {
      fenced = Outcome.REFUSED;
    } catch (StockException e) {
      fenced = Outcome.UNKNOWN;
    }
    return plainGoesOn
        ? sellPlain(shelf, Optional.of(fenced))
        : new Receipt(fenced, Optional.of(fenced), 0);
  }

  private Receipt sellPlain(Shelf shelf, Optional<Outcome> fenced) {
    if (shelf.bought().isPresent()) {
      return new Receipt(Outcome.REPEATED, fenced, shelf.bought().getAsLong());
    }
    long unit = shelf.counts().plain();
    if (unit <= 0) {
      return new Receipt(Outcome.SOLD_OUT, fenced, 0);
    }
    try {
      stock.writePlain(order, unit - 1);
      return new Receipt(Outcome.SOLD, fenced, unit);
    } catch (StockException e) {
      return new Receipt(Outcome.UNKNOWN, fenced, 0);
    }
  }
}
