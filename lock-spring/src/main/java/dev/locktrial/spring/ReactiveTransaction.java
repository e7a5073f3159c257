package dev.locktrial.spring;

import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/**
 * Ties a lease to the reactive transaction of its subscriber. It is no record, because Spring would
 * keep one of two equal ties, and the other would never release.
 */
final class ReactiveTransaction implements TransactionSynchronization {
  private final SharedLease held;

  private ReactiveTransaction(SharedLease held) {
    this.held = held;
  }

  /** Has any such transaction commit only under the lease, and keep it until complete. */
  static Mono<Void> keep(SharedLease held) {
    return TransactionSynchronizationManager.forCurrentTransaction()
        .onErrorComplete(NoTransactionException.class)
        .filter(current -> current.isSynchronizationActive() && current.isActualTransactionActive())
        .doOnNext(
            current -> {
              if (!held.retain()) {
                throw CurrentLease.lost(held.lease);
              }
              current.registerSynchronization(new ReactiveTransaction(held));
            })
        .then();
  }

  @Override
  public Mono<Void> beforeCommit(boolean readOnly) {
    return Mono.fromRunnable(() -> CurrentLease.requireValid(held.lease));
  }

  @Override
  public Mono<Void> afterCompletion(int status) {
    return status != STATUS_COMMITTED
        ? PublisherHolder.releaseQuietly(held)
        : PublisherHolder.release(held);
  }
}
