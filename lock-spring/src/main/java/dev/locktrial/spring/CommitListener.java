package dev.locktrial.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/**
 * Fails a blocking transaction if one of the thread's leases is lost just before the commit. After
 * the commit, it tells the {@link Locked} calls around the transaction.
 */
final class CommitListener
    implements BeanPostProcessor, PriorityOrdered, TransactionExecutionListener {
  /** Being {@link PriorityOrdered}, it also sees a manager that another post-processor needs. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    // Reactive managers are left out: they commit on any thread, whose leases are unrelated.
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
      CurrentLease.calls().stream()
          .filter(call -> call.countsBodyTransaction(transaction.isReadOnly()))
          .forEach(LockedCall::markCommitted);
    }
  }
}
