package dev.locktrial.spring;

import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Tells a call how the blocking transaction that its method runs in has ended. */
record MethodTransaction(LockedCall.Commit commit) implements TransactionSynchronization {

  /** Follows the transaction that is active on this thread. */
  static void follow(LockedCall call) {
    call.enterTransaction();
    TransactionSynchronizationManager.registerSynchronization(
        new MethodTransaction(call.new Commit()));
  }

  @Override
  public void beforeCommit(boolean readOnly) {
    commit.begin();
  }

  @Override
  public void afterCompletion(int status) {
    commit.end(status == STATUS_ROLLED_BACK);
  }
}
