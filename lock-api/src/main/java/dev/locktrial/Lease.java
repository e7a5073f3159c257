package dev.locktrial;

/**
 * A hold on a lock, renewed in the background until it is closed or lost. Thread-safe.
 *
 * <p>No lease survives an arbitrary pause: a holder can stop just after {@link #isValid} returns
 * true. Only the resource can refuse a stale holder, so pass it the {@link #fencingToken}.
 */
public interface Lease extends AutoCloseable {
  /**
   * A positive number, larger than that of every lease on this lock that had to end before this one
   * could begin. It can exceed 2^53. For a multi-lock it is the largest of its names' tokens.
   */
  long fencingToken();

  /**
   * The token for one name of a multi-lock, which is the one to give that name's resource.
   *
   * @throws IllegalArgumentException if the lease is not on that name
   */
  long fencingToken(String name);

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
