package dev.locktrial.spring;

import dev.locktrial.LeaseLostException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Holds a lease until the caller's blocking transaction ends. It loads without spring-tx. */
final class OuterTransaction {
  static final boolean PRESENT =
      ClassUtils.isPresent(
          "org.springframework.transaction.TransactionManager",
          OuterTransaction.class.getClassLoader());

  private OuterTransaction() {}

  static boolean isActive() {
    return PRESENT
        && TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.isActualTransactionActive();
  }

  /** Lets the transaction commit only while the lease is valid, and releases it afterwards. */
  static void keep(LockedCall call, Runnable release) {
    new Release(call, release).register();
  }

  /**
   * Checks again just before the commit. Another callback may have run after ours, and lost a lease
   * or made one more locked call.
   */
  static void requireAllValid() {
    if (isActive()) {
      for (Object each : TransactionSynchronizationManager.getSynchronizations()) {
        if (each instanceof Release release) {
          release.call.requireValidUnlessCommitted();
        }
      }
    }
  }

  private record Release(LockedCall call, Runnable release) implements TransactionSynchronization {
    /** Not in the outer class, whose verification would then need spring-tx. */
    void register() {
      TransactionSynchronizationManager.registerSynchronization(this);
    }

    @Override
    public void beforeCommit(boolean readOnly) {
      call.requireValidUnlessCommitted();
    }

    @Override
    public void afterCompletion(int status) {
      try {
        release.run();
      } catch (LeaseLostException e) {
        if (status == STATUS_COMMITTED) {
          call.log(e);
        }
      }
    }
  }
}
