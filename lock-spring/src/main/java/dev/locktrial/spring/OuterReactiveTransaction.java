package dev.locktrial.spring;

import dev.locktrial.Lease;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** Ties a lease to the reactive transaction of its subscriber. */
record OuterReactiveTransaction(Lease lease, Mono<Void> release)
    implements TransactionSynchronization {
  /** Leaves the release to the subscriber's transaction if it has one, and else runs it. */
  static Mono<Void> keepOrElse(Lease lease, Mono<Void> release) {
    return TransactionSynchronizationManager.forCurrentTransaction()
        .onErrorComplete(NoTransactionException.class)
        .filter(current -> current.isSynchronizationActive() && current.isActualTransactionActive())
        .doOnNext(
            current ->
                current.registerSynchronization(new OuterReactiveTransaction(lease, release)))
        .hasElement()
        .flatMap(kept -> kept ? Mono.empty() : release);
  }

  @Override
  public Mono<Void> beforeCommit(boolean readOnly) {
    return Mono.fromRunnable(() -> CurrentLease.requireValid(lease));
  }

  @Override
  public Mono<Void> afterCompletion(int status) {
    return release;
  }
}
