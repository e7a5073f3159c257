package dev.locktrial.spring;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One call of a {@link Locked} method, and whether it has committed. A caller repeats a call that
 * throws {@link LeaseLostException}, so one that has committed must not throw it. Thread-safe.
 */
final class LockedCall {
  private static final Logger LOG = LoggerFactory.getLogger(LockedCall.class);

  final Lease lease;

  private final AtomicInteger commitsUnderWay = new AtomicInteger();
  private final AtomicBoolean lossLogged = new AtomicBoolean();
  private volatile boolean committed;
  private volatile boolean inTransaction;

  LockedCall(Lease lease) {
    this.lease = lease;
  }

  /** Notes that the method runs in a transaction, whether it began that or joined it. */
  void enterTransaction() {
    inTransaction = true;
  }

  /**
   * Whether a transaction begun in the method's body counts as the call's commit. It does not if
   * the method itself runs in a transaction, because the new one is then meant to be independent.
   */
  boolean countsBodyTransaction(boolean readOnly) {
    return !inTransaction && !readOnly;
  }

  void markCommitted() {
    committed = true;
  }

  /** Stops an outer commit after a loss, unless the call committed in a transaction of its own. */
  void requireValidUnlessCommitted() {
    if (!committed) {
      CurrentLease.requireValid(lease);
    }
  }

  /** Whether to throw a loss that the release found. If not, the loss is logged here. */
  boolean shouldThrow(LeaseLostException loss) {
    if (!mayHaveCommitted()) {
      return true;
    }
    log(loss);
    return false;
  }

  /** What to throw to the caller when the method itself threw the loss. */
  RuntimeException failureFor(LeaseLostException loss) {
    return mayHaveCommitted() ? new LeaseLostAfterCommitException(loss) : loss;
  }

  void log(LeaseLostException loss) {
    if (!lossLogged.getAndSet(true)) {
      LOG.warn("A @Locked call committed, and its result stands. {}", loss.getMessage());
    }
  }

  /**
   * The order of the reads matters: {@link Commit#end} sets the flag before it lowers the count.
   */
  private boolean mayHaveCommitted() {
    return commitsUnderWay.get() > 0 || committed;
  }

  /** One transaction's attempt to commit the call's work. */
  final class Commit {
    private volatile boolean begun;

    /**
     * Raises the count before it checks the lease, so whoever sees a later loss sees this commit.
     */
    void begin() {
      begun = true;
      commitsUnderWay.incrementAndGet();
      CurrentLease.requireValid(lease);
    }

    /** A commit whose outcome is unknown counts, since repeating it might do the work twice. */
    void end(boolean rolledBack) {
      if (begun) {
        if (!rolledBack) {
          markCommitted();
        }
        commitsUnderWay.decrementAndGet();
      }
    }
  }
}
