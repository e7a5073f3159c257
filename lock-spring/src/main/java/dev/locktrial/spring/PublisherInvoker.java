package dev.locktrial.spring;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Takes the lock for each subscription, with no thread waiting, and only then calls the method. A
 * lost lease cancels the publisher. After a cancellation, the release still waits for the method to
 * return and for its transactions to complete.
 */
final class PublisherInvoker implements LockedMethod.Invoker {
  /** In Reactor's context: the lease of the innermost locked call, and of those around it. */
  private record Leases(SharedLease own, List<SharedLease> around) {
    static Context add(Context context, SharedLease held) {
      List<SharedLease> around =
          context.<Leases>getOrEmpty(Leases.class).stream()
              .flatMap(outer -> Stream.concat(Stream.of(outer.own), outer.around.stream()))
              .toList();
      return context.put(Leases.class, new Leases(held, around));
    }
  }

  private final ReactiveAdapter adapter;

  PublisherInvoker(ReactiveAdapter adapter) {
    this.adapter = adapter;
  }

  @Override
  public Object call(DistributedLock lock, Duration wait, MethodInvocation invocation) {
    return asReturned(
        Flux.usingWhen(
                Mono.fromFuture(() -> lock.acquireAsync(wait))
                    .doOnDiscard(Lease.class, Lease::close)
                    .map(SharedLease::new),
                held -> work(held, invocation),
                held ->
                    release(held)
                        .onErrorComplete(failure ->
                            failure instanceof LeaseLostException loss
                                && !held.call.shouldThrow(loss)),
                (held, failure) -> releaseQuietly(held),
                PublisherInvoker::releaseQuietly)
            // Reactor wraps what a clean-up throws.
            .onErrorMap(failure ->
                failure.getCause() instanceof LeaseLostException lost
                        && failure.getClass() == RuntimeException.class
                    ? lost
                    : failure));
  }

  /**
   * Runs inside the method's own transaction, which did not exist yet when the lock was taken. Only
   * here does a lost lease cancel the work. A loss thus rolls the transaction back, and never
   * interrupts a commit.
   */
  @Override
  public Object innerAdvice(MethodInvocation invocation) {
    return asReturned(
        Flux.deferContextual(context -> {
          Leases leases = context.get(Leases.class);
          Mono<Void> registered =
              OuterTransaction.PRESENT
                  ? ReactiveTransaction.registerWithMethod(leases.own, leases.around)
                  : Mono.empty();
          return registered.thenMany(
              untilLost(leases.own.call.lease, proceed(leases.own, invocation)));
        }));
  }

  static Mono<Void> release(SharedLease held) {
    return Mono.<Void>fromRunnable(held::release).subscribeOn(Schedulers.boundedElastic());
  }

  private static Mono<Void> releaseQuietly(SharedLease held) {
    return release(held).onErrorComplete(LeaseLostException.class);
  }

  private Flux<Object> work(SharedLease held, MethodInvocation invocation) {
    Mono<Void> registered =
        OuterTransaction.PRESENT ? ReactiveTransaction.registerWithOuter(held) : Mono.empty();
    return registered
        .thenMany(proceed(held, invocation))
        .onErrorMap(LeaseLostException.class, held.call::failureFor)
        .contextWrite(context -> Leases.add(context, held));
  }

  private Flux<Object> proceed(SharedLease held, MethodInvocation invocation) {
    return Mono.fromCallable(
            () -> {
              if (!held.call.lease.isValid() || !held.retain()) {
                throw CurrentLease.lost(held.call.lease);
              }
              try {
                // An invocation can proceed only once, so each subscription needs a clone.
                return CurrentLease.proceed(
                    held.call, ((ProxyMethodInvocation) invocation).invocableClone());
              } finally {
                held.releaseAsync();
              }
            })
        .flatMapMany(returned -> adapter.<Object>toPublisher(returned));
  }

  /** Fails the work when the lease is lost. In a merge, an error on one side cancels the other. */
  private static Flux<Object> untilLost(Lease lease, Flux<Object> work) {
    Mono<Object> loss =
        Mono.create(sink -> lease.onLost(() -> sink.error(CurrentLease.lost(lease))));
    Sinks.Empty<Object> ended = Sinks.empty();
    return Flux.merge(1, work.doOnComplete(ended::tryEmitEmpty), loss.or(ended.asMono()));
  }

  private Object asReturned(Flux<Object> values) {
    return adapter.fromPublisher(adapter.isMultiValue() ? values : values.singleOrEmpty());
  }
}
