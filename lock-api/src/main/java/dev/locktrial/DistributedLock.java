package dev.locktrial;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * A named lock. Thread-safe.
 *
 * <p>Busy and unreachable differ. A wait that ends because someone else has the lock gives {@link
 * LockTimeoutException}, and one that ends because the store could not answer gives {@link
 * LockUnavailableException}. Either arrives at most 250 ms after the wait, except that the store
 * always gets 750 ms to answer. A zero wait makes one real attempt.
 *
 * <p>An interrupted wait throws {@link LockInterruptedException} and leaves the interrupt flag set.
 */
public interface DistributedLock {
  /**
   * Takes the lock. The lease belongs to its handle: any thread may close it, and it is not
   * reentrant.
   */
  Lease acquire(Duration wait);

  /** Like {@link #acquire}, but empty if someone else has the lock when the wait ends. */
  Optional<Lease> tryAcquire(Duration wait);

  /**
   * Like {@link #acquire}, with no thread waiting. Cancelling the future withdraws the claim, and
   * releases a grant that arrives anyway.
   */
  CompletableFuture<Lease> acquireAsync(Duration wait);

  /**
   * Runs the work under the lock and returns its result. Reentrant within a thread, together with
   * {@link #asLock}.
   *
   * @throws LeaseLostException if the lease was lost before the work ended
   */
  <T extends @Nullable Object, E extends Exception> T withLock(Duration wait, Work<T, E> work)
      throws E;

  /**
   * A view that is tied to the locking thread and is reentrant. Its {@code unlock()}, and a
   * re-entry, throw {@link LeaseLostException} if the lease was lost. It has no conditions.
   */
  Lock asLock();

  /** Work to do under a lease. */
  @FunctionalInterface
  interface Work<T extends @Nullable Object, E extends Exception> {
    T run(Lease lease) throws E;
  }
}
