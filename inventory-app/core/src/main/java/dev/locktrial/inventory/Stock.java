package dev.locktrial.inventory;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import java.util.NoSuchElementException;
import java.util.OptionalLong;

/**
 * Two counters for each item, on a server. Thread-safe.
 *
 * <p>A read or write is one round trip. Any method throws {@link StockException} if the server
 * fails, and a read throws {@link NoSuchElementException} for an item that was never stocked.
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

  /** Sets both counters, and clears the fence so that the next sale may use another lock store. */
  void restock(String item, long quantity);

  /** Reads both counters past the fence, leaving no stamp. */
  Counts remaining(String item);

  /**
   * Stamps the item and reads both counters.
   *
   * @throws FencedOutException if it has been read with a larger token
   */
  Reading<Counts> read(String item, long token);

  /**
   * Sets the fenced counter, and with it the plain one if that is given.
   *
   * @throws FencedOutException having set neither, if the item no longer bears the stamp
   */
  void write(String item, Stamp stamp, long fenced, OptionalLong plain);

  /** Sets the plain counter, whoever asks. */
  void writePlain(String item, long plain);

  @Override
  void close();
}
