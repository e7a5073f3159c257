package dev.locktrial.inventory;

import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Two counters for each item, and the orders that have bought it, on a server. Thread-safe.
 *
 * <p>A write of the plain counter records the order's key in the same step, as having bought the
 * unit above the new count. Any method throws {@link StockException} if the server fails, and a
 * read throws {@link NoSuchElementException} for an item that was never stocked.
 */
public interface Stock extends AutoCloseable {
  /** Connects to {@code redis://host:port} or {@code jdbc:postgresql://…}. */
  static Stock connect(String url) {
    if (url.startsWith("redis://")) {
      return new RedisStock(url);
    }
    if (url.startsWith("jdbc:postgresql:")) {
      return new PostgresStock(url);
    }
    throw new IllegalArgumentException("A stock URL starts with redis:// or jdbc:postgresql://");
  }

  /**
   * Sets both counters. It clears the fence, so that a purchase in progress is refused and the next
   * sale may use another lock store.
   */
  void restock(String item, long quantity);

  /**
   * Sets both counters behind the fence, so that a holder who was paused cannot undo later sales.
   *
   * @throws FencedOutException having set neither, if a later holder has read the item
   */
  default void restock(String item, long quantity, long token) {
    introduce(item);
    Order none = new Order(item, Optional.empty());
    write(none, read(none, token).stamp(), quantity, OptionalLong.of(quantity));
  }

  /** Adds the item with both counters at zero, unless it is there. */
  void introduce(String item);

  /** Reads both counters without the fence, and leaves no stamp. */
  default Counts remaining(String item) {
    return read(new Order(item, Optional.empty())).counts();
  }

  /** Reads the item without the fence, and leaves no stamp. */
  StockSnapshot read(Order order);

  /**
   * Stamps the item and reads it.
   *
   * @throws FencedOutException if it has been read with a larger token
   */
  Reading<StockSnapshot> read(Order order, long token);

  /**
   * Sets the fenced counter, and with it the plain one if that is given.
   *
   * @throws FencedOutException having set neither, if the item no longer bears the stamp
   */
  void write(Order order, Stamp stamp, long fenced, OptionalLong plain);

  /** Sets the plain counter, without the fence. */
  void writePlain(Order order, long plain);

  @Override
  void close();
}
