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
 * Thread-safe.
 *
 * <p>Both counters share one read and one write. When the fence refuses either, or the write gets
 * no answer, the plain counter goes on alone, as it would in a shop that has no fence.
 */
public final class Purchase {
  private final Stock stock;
  private final String item;

  public Purchase(Stock stock, String item) {
    this.stock = stock;
    this.item = item;
  }

  /** Buys with nothing between the read and the write. */
  public Receipt buy(OptionalLong token) {
    return buy(token, counts -> {});
  }

  /**
   * Buys from the plain counter and, given a token, from the fenced one.
   *
   * @param beforeWrite is given what was read, exactly once, even if nothing will be written. If it
   *     throws, nothing is.
   * @throws StockException if the read failed, so that nothing was sold
   */
  public Receipt buy(OptionalLong token, Consumer<Counts> beforeWrite) {
    if (token.isEmpty()) {
      return new Receipt(buyPlain(beforeWrite), Optional.empty());
    }
    Reading<Counts> reading;
    try {
      reading = stock.read(item, token.getAsLong());
    } catch (FencedOutException e) {
      return receipt(buyPlain(beforeWrite), Outcome.REFUSED);
    }
    Counts counts = reading.value();
    beforeWrite.accept(counts);
    return counts.fenced() > 0
        ? sellBoth(counts, reading.stamp())
        : receipt(sellPlain(counts), Outcome.SOLD_OUT);
  }

  private Outcome buyPlain(Consumer<Counts> beforeWrite) {
    Counts counts = stock.remaining(item);
    beforeWrite.accept(counts);
    return sellPlain(counts);
  }

  private Receipt sellBoth(Counts counts, Stamp stamp) {
    OptionalLong plain =
        counts.plain() > 0 ? OptionalLong.of(counts.plain() - 1) : OptionalLong.empty();
    try {
      stock.write(item, stamp, counts.fenced() - 1, plain);
      return receipt(plain.isPresent() ? Outcome.SOLD : Outcome.SOLD_OUT, Outcome.SOLD);
    } catch (FencedOutException e) {
      return receipt(sellPlain(counts), Outcome.REFUSED);
    } catch (StockException e) {
      return receipt(sellPlain(counts), Outcome.UNKNOWN);
    }
  }

  private Outcome sellPlain(Counts counts) {
    if (counts.plain() <= 0) {
      return Outcome.SOLD_OUT;
    }
    try {
      stock.writePlain(item, counts.plain() - 1);
      return Outcome.SOLD;
    } catch (StockException e) {
      return Outcome.UNKNOWN;
    }
  }

  private static Receipt receipt(Outcome plain, Outcome fenced) {
    return new Receipt(plain, Optional.of(fenced));
  }
}
