package dev.locktrial;

import java.time.Duration;

/**
 * Opens once enough arrivals have been counted, in any process. A crash is not an arrival.
 * Thread-safe.
 *
 * <p>The store keeps an open latch for at least the {@code keepLatches} option, an hour by default,
 * and then forgets it. Use a new name for each round. Each method throws {@link
 * IllegalStateException} if the latch has been counted down under another count.
 */
public interface Latch {
  /**
   * Counts one arrival. It does nothing to an open latch.
   *
   * @throws LockUnavailableException if the store confirmed nothing within a term. Calling again,
   *     on the same service, repeats this arrival and does not add one.
   */
  void countDown();

  /**
   * Waits for the latch to open, and returns whether it did. It ends on time and is interrupted as
   * {@link DistributedLock#acquire} is.
   *
   * @throws LockUnavailableException if the store could not say
   */
  boolean await(Duration wait);

  /** How many arrivals are still needed. */
  long count();
}
