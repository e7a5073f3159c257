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
   * Whether a transaction that the method's body began counts as the call's commit. If the method
   * runs in a transaction, only that one counts: any other asked to be independent of it.
   */
  boolean countsBodyTransaction(boolean readOnly) {
    return !inTransaction && !readOnly;
  }

  void markCommitted() {
    committed = true;
  }

  /** Keeps an outer transaction from committing after a loss, unless the call committed apart. */
  void requireValidUnlessCommitted() {
    if (!committed) {
      CurrentLease.requireValid(lease);
    }
  }

  /** Whether the caller is to hear of a loss that the release found. If not, it is logged. */
  boolean reports(LeaseLostException loss) {
    if (!mayHaveCommitted()) {
      return true;
    }
    log(loss);
    return false;
  }

  /** What the caller hears when the loss came out of the method itself. */
  RuntimeException failureFor(LeaseLostException loss) {
    return mayHaveCommitted() ? new LeaseLostAfterCommitException(loss) : loss;
  }

  void log(LeaseLostException loss) {
    if (!lossLogged.getAndSet(true)) {
      LOG.warn("A @Locked call committed, and its result stands. {}", loss.getMessage());
    }
  }

  /** In this order, because a commit that ends sets the second before it clears the first. */
  private boolean mayHaveCommitted() {
    return commitsUnderWay.get() > 0 || committed;
  }

  /** One transaction's attempt to commit the call's work. */
  final class Commit {
    private volatile boolean begun;

    /** Counts before it looks at the lease, so whoever sees a later loss also sees this commit. */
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
