package dev.locktrial.spi;

/**
 * One operation on one claim.
 *
 * @param deadline the time on the {@link Scheduler} after which the answer is of no use
 * @param callerWaits whether the sending thread has nothing else to do, so that the store may do
 *     the I/O on it, until the deadline at most
 */
public record Request(Operation operation, Claim claim, long deadline, boolean callerWaits) {
  /** What is asked. */
  public enum Operation {
    /**
     * Grant the claim, or else keep its place in the queue for one more term. A claim that already
     * holds is granted again, for a full term.
     */
    QUEUE,
    /** As {@link #QUEUE}, but a claim that is not granted leaves the queue. */
    TRY,
    /** Extend a grant by one term. It never grants. */
    RENEW,
    /** Remove the claim, whether it holds or waits, and wake the next in line. */
    RELEASE,
    /** Count the claim's id as an arrival at its latch, once, and wake all waiters if it opens. */
    ARRIVE,
    /** Only read how many arrivals the claim's latch still needs. */
    COUNT
  }
}
