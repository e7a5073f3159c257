package dev.locktrial.spring;

import java.util.function.Consumer;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Spring's own reactive transaction flow, over no resource. */
@SuppressWarnings("serial")
final class RecordedTransactions extends AbstractReactiveTransactionManager {
  private final Consumer<String> endings;

  RecordedTransactions(Consumer<String> endings) {
    this.endings = endings;
  }

  @Override
  protected Object doGetTransaction(TransactionSynchronizationManager current) {
    return new Object();
  }

  @Override
  protected Mono<Void> doBegin(
      TransactionSynchronizationManager current,
      Object transaction,
      TransactionDefinition definition) {
    return Mono.empty();
  }

  @Override
  protected Mono<Void> doCommit(
      TransactionSynchronizationManager current, GenericReactiveTransaction status) {
    return end("commit");
  }

  @Override
  protected Mono<Void> doRollback(
      TransactionSynchronizationManager current, GenericReactiveTransaction status) {
    return end("rollback");
  }

  private Mono<Void> end(String ending) {
    return Mono.<Void>fromRunnable(() -> endings.accept(ending))
        .subscribeOn(Schedulers.boundedElastic());
  }
}
