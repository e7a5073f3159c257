package dev.locktrial;

/**
 * A hold on a lock, renewed in the background until it is closed or lost. Thread-safe.
 *
 * <p>No lease survives an arbitrary pause: a holder can stop just after {@link #isValid} returns
 * true. Only the resource can refuse a stale holder, so pass it the {@link #fencingToken}.
 */
public interface Lease extends AutoCloseable {
  /** A positive number, larger than that of every earlier lease on this lock. It exceeds 2^53. */
  long fencingToken();

  /**
   * Whether the lock is still held. It reads a monotonic clock and does no I/O, so it is right on
   * the first instruction after a pause. Once false, it stays false.
   */
  boolean isValid();

  /**
   * Runs the listener once, on a thread of the service, if the lease is lost or has been. It does
   * not run for a lease that was closed while valid.
   */
  void onLost(Runnable listener);

  /**
   * Releases the lock. Idempotent. When it returns and nobody in this service is waiting, another
   * process can take the lock at once. If the store does not answer within a second, the release
   * goes on in the background, and the lock is free within one term.
   *
   * @throws LeaseLostException after cleaning up, if the lease was lost while held
   */
  @Override
  void close();
}
