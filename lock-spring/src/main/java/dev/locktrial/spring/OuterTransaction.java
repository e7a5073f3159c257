package dev.locktrial.spring;

import dev.locktrial.Lease;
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
  static void keep(Lease lease, Runnable release) {
    new Tie(lease, release).register();
  }

  /** Also covers a loss, or a locked call, in a callback that ran after a tie's own. */
  static void requireAllValid() {
    if (isActive()) {
      for (Object each : TransactionSynchronizationManager.getSynchronizations()) {
        if (each instanceof Tie tie) {
          CurrentLease.requireValid(tie.lease);
        }
      }
    }
  }

  private record Tie(Lease lease, Runnable release) implements TransactionSynchronization {
    void register() {
      TransactionSynchronizationManager.registerSynchronization(this);
    }

    @Override
    public void beforeCommit(boolean readOnly) {
      CurrentLease.requireValid(lease);
    }

    @Override
    public void afterCompletion(int status) {
      try {
        release.run();
      } catch (LeaseLostException e) {
        // After a rollback the loss has done no harm. Otherwise Spring logs it.
        if (status != STATUS_ROLLED_BACK) {
          throw e;
        }
      }
    }
  }
}
