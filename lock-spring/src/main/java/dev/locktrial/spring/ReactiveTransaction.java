package dev.locktrial.spring;

import dev.locktrial.LeaseLostException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/**
 * Lets a reactive transaction commit only while a lease is valid, and holds the lease until the
 * transaction ends. It must not be a record: Spring keeps only one of two equal synchronizations,
 * so the other would never release.
 */
final class ReactiveTransaction implements TransactionSynchronization {
  private final SharedLease held;

  /** Null for an outer transaction, in which the method may turn out to do none of its work. */
  private final LockedCall.@Nullable Commit commit;

  private ReactiveTransaction(SharedLease held, LockedCall.@Nullable Commit commit) {
    this.held = held;
    this.commit = commit;
  }

  /** Registers the lease with the transaction of the call's subscriber, if that has one. */
  static Mono<Void> registerWithOuter(SharedLease held) {
    return current().doOnNext(current -> register(current, held, null)).then();
  }

  /**
   * Registers the lease with the transaction that the method runs in, if there is one. To the
   * locked calls around this one, that is a transaction in their body.
   */
  static Mono<Void> registerWithMethod(SharedLease held, List<SharedLease> around) {
    return current()
        .doOnNext(current -> {
          held.call.enterTransaction();
          register(current, held, held.call.new Commit());
          for (SharedLease outer : around) {
            if (outer.call.countsBodyTransaction(current.isCurrentTransactionReadOnly())) {
              register(current, outer, outer.call.new Commit());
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
    return PublisherInvoker.release(held)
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

  /** Skips a lease that is closed already, because its call is over. */
  private static void register(
      TransactionSynchronizationManager current,
      SharedLease held,
      LockedCall.@Nullable Commit commit) {
    if (held.retain()) {
      current.registerSynchronization(new ReactiveTransaction(held, commit));
    }
  }
}
