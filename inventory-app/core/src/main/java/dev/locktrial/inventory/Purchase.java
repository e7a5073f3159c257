package dev.locktrial.inventory;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * Buys one of an item as an application would: it reads the count, then writes one less. That is
 * deliberately right only under a lock, since an atomic decrement would hide a broken one. Both
 * counters share one read and one write. Thread-safe.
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
   * A purchase for a shop. With a token, a write that the fence refuses changes neither counter.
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
    Reading<StockSnapshot> reading;
    try {
      reading = stock.read(order, token.getAsLong());
    } catch (FencedOutException e) {
      Optional<Outcome> refused = Optional.of(Outcome.REFUSED);
      return plainGoesOn
          ? buyPlain(beforeWrite, refused)
          : new Receipt(Outcome.REFUSED, refused, 0);
    }
    StockSnapshot snapshot = reading.value();
    beforeWrite.accept(snapshot.counts());
    if (snapshot.bought().isPresent()) {
      return sellPlain(snapshot, Optional.of(Outcome.REPEATED));
    }
    return snapshot.counts().fenced() > 0
        ? sellBoth(snapshot, reading.stamp())
        : sellPlain(snapshot, Optional.of(Outcome.SOLD_OUT));
  }

  private Receipt buyPlain(Consumer<Counts> beforeWrite, Optional<Outcome> fenced) {
    StockSnapshot snapshot = stock.read(order);
    beforeWrite.accept(snapshot.counts());
    return sellPlain(snapshot, fenced);
  }

  private Receipt sellBoth(StockSnapshot snapshot, Stamp stamp) {
    long unit = snapshot.counts().plain();
    Outcome fenced;
    try {
      stock.write(
          order,
          stamp,
          snapshot.counts().fenced() - 1,
          unit > 0 ? OptionalLong.of(unit - 1) : OptionalLong.empty());
      return new Receipt(
          unit > 0 ? Outcome.SOLD : Outcome.SOLD_OUT, Optional.of(Outcome.SOLD), unit);
    } catch (FencedOutException e) {
      fenced = Outcome.REFUSED;
    } catch (StockException e) {
      fenced = Outcome.UNKNOWN;
    }
    return plainGoesOn
        ? sellPlain(snapshot, Optional.of(fenced))
        : new Receipt(fenced, Optional.of(fenced), 0);
  }

  private Receipt sellPlain(StockSnapshot snapshot, Optional<Outcome> fenced) {
    if (snapshot.bought().isPresent()) {
      return new Receipt(Outcome.REPEATED, fenced, snapshot.bought().getAsLong());
    }
    long unit = snapshot.counts().plain();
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
