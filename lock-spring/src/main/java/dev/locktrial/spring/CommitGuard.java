package dev.locktrial.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/**
 * Looks at the leases under a transaction at the last moment before it commits, and tells the calls
 * around it when it has.
 */
final class CommitGuard
    implements BeanPostProcessor, PriorityOrdered, TransactionExecutionListener {
  /** Early, to see a transaction manager that another post-processor needs. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    // A reactive transaction ends on any thread, and the leases of that one are not its own.
    if (bean instanceof ConfigurableTransactionManager manager
        && bean instanceof PlatformTransactionManager) {
      manager.addListener(this);
    }
    return bean;
  }

  @Override
  public void beforeCommit(TransactionExecution transaction) {
    CurrentLease.calls().forEach(call -> CurrentLease.requireValid(call.lease));
    OuterTransaction.requireAllValid();
  }

  /** A commit that failed counts too, because its outcome is unknown. */
  @Override
  public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
    if (transaction.isNewTransaction()) {
      CurrentLease.calls()
          .filter(call -> call.countsBodyTransaction(transaction.isReadOnly()))
          .forEach(LockedCall::markCommitted);
    }
  }
}
