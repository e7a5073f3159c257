package dev.locktrial.spring;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/** Looks at the leases under a transaction at the last moment before it commits. */
final class CommitGuard implements BeanPostProcessor, TransactionExecutionListener {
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
    CurrentLease.requireAllValid();
    OuterTransaction.requireAllValid();
  }
}
