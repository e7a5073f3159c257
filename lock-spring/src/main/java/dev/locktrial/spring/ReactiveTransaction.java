package dev.locktrial.spring;

import dev.locktrial.LeaseLostException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/**
 * Ties a lease to a reactive transaction, which then commits only under the lease and keeps it
 * until complete. It is no record, because Spring would keep one of two equal ties, and the other
 * would never release.
 */
final class ReactiveTransaction implements TransactionSynchronization {
  private final SharedLease held;

  /** Null for an outer transaction, in which the method may turn out to do none of its work. */
  private final LockedCall.@Nullable Commit commit;

  private ReactiveTransaction(SharedLease held, LockedCall.@Nullable Commit commit) {
    this.held = held;
    this.commit = commit;
  }

  /** Ties the lease to the transaction of the call's subscriber, if that has one. */
  static Mono<Void> tieOuter(SharedLease held) {
    return current().doOnNext(current -> tie(current, held, null)).then();
  }

  /**
   * Ties the lease to the transaction that the method runs in, if there is one. For the locked
   * calls around this one, that is a transaction of their body.
   */
  static Mono<Void> tieMethod(SharedLease held, List<SharedLease> around) {
    return current()
        .doOnNext(current -> {
          held.call.enterTransaction();
          tie(current, held, held.call.new Commit());
          for (SharedLease outer : around) {
            if (outer.call.countsBodyTransaction(current.isCurrentTransactionReadOnly())) {
              tie(current, outer, outer.call.new Commit());
            }
          }
        })
        .then();
  }

  @Override
  public Mono<Void> beforeCommit(boolean readOnly) {
    return Mono.fromRunnable(
        commit == null ? held.call::requireValidUnlessCommitted : commit::begin);
  }

  @Override
  public Mono<Void> afterCompletion(int status) {
    if (commit != null) {
      commit.end(status == STATUS_ROLLED_BACK);
    }
    return PublisherHolder.release(held)
        .doOnError(
            LeaseLostException.class,
            loss -> {
              if (status == STATUS_COMMITTED) {
                held.call.log(loss);
              }
            })
        .onErrorComplete(LeaseLostException.class);
  }

  private static Mono<TransactionSynchronizationManager> current() {
    return TransactionSynchronizationManager.forCurrentTransaction()
        .onErrorComplete(NoTransactionException.class)
        .filter(
            current -> current.isSynchronizationActive() && current.isActualTransactionActive());
  }

  /** A lease that has been closed belongs to a call that is over, and so needs no tie. */
  private static void tie(
      TransactionSynchronizationManager current,
      SharedLease held,
      LockedCall.@Nullable Commit commit) {
    if (held.retain()) {
      current.registerSynchronization(new ReactiveTransaction(held, commit));
    }
  }
}
