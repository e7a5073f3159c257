package dev.locktrial.spring;

import dev.locktrial.LeaseLostException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Ties a lease to the transaction that its caller is in. It loads without spring-tx. */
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

  /** Has the transaction commit only under the lease, and release it when complete. */
  static void keep(LockedCall call, Runnable release) {
    new Tie(call, release).register();
  }

  /** Also covers a loss, or a locked call, in a callback that ran after a tie's own. */
  static void requireAllValid() {
    if (isActive()) {
      for (Object each : TransactionSynchronizationManager.getSynchronizations()) {
        if (each instanceof Tie tie) {
          tie.call.requireValidUnlessCommitted();
        }
      }
    }
  }

  private record Tie(LockedCall call, Runnable release) implements TransactionSynchronization {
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
