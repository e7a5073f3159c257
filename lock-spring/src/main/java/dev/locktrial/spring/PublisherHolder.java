package dev.locktrial.spring;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import java.time.Duration;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * Takes the lock for each subscription, with no thread waiting, and only then calls the method. A
 * lost lease cancels the publisher. After a cancellation, the release still waits for the method to
 * return and for its transactions to complete.
 */
final class PublisherHolder implements LockedMethod.Holder {
  private final ReactiveAdapter adapter;

  PublisherHolder(ReactiveAdapter adapter) {
    this.adapter = adapter;
  }

  @Override
  public Object call(DistributedLock lock, Duration wait, MethodInvocation call) {
    return asReturned(
        Flux.usingWhen(
                Mono.fromFuture(() -> lock.acquireAsync(wait))
                    .doOnDiscard(Lease.class, Lease::close)
                    .map(SharedLease::new),
                held -> untilLost(held.lease, tie(held).thenMany(work(held, call))),
                PublisherHolder::release,
                (held, failure) -> releaseQuietly(held),
                PublisherHolder::releaseQuietly)
            // Reactor wraps what a clean-up throws.
            .onErrorMap(
                failure ->
                    failure.getCause() instanceof LeaseLostException lost
                            && failure.getClass() == RuntimeException.class
                        ? lost
                        : failure));
  }

  /** Runs inside the method's own transaction, which did not exist yet when the lock was taken. */
  @Override
  public Object innermost(MethodInvocation call) {
    return asReturned(
        Flux.deferContextual(
            context -> {
              SharedLease held = context.get(this);
              return tie(held).thenMany(proceed(held, call));
            }));
  }

  static Mono<Void> release(SharedLease held) {
    return Mono.<Void>fromRunnable(held::release).subscribeOn(Schedulers.boundedElastic());
  }

  static Mono<Void> releaseQuietly(SharedLease held) {
    return release(held).onErrorComplete(LeaseLostException.class);
  }

  private Flux<Object> work(SharedLease held, MethodInvocation call) {
    return proceed(held, call).contextWrite(context -> context.put(this, held));
  }

  private Flux<Object> proceed(SharedLease held, MethodInvocation call) {
    return Mono.fromCallable(
            () -> {
              if (!held.retain()) {
                throw CurrentLease.lost(held.lease);
              }
              try {
                // An invocation proceeds only once, and a publisher can be subscribed to many
                // times.
                return CurrentLease.during(
                    held.lease, ((ProxyMethodInvocation) call).invocableClone());
              } finally {
                held.releaseAside();
              }
            })
        .flatMapMany(returned -> adapter.<Object>toPublisher(returned));
  }

  /** Merged, because an error in one of the two then cancels the other. */
  private static Flux<Object> untilLost(Lease lease, Flux<Object> work) {
    Mono<Object> loss =
        Mono.create(sink -> lease.onLost(() -> sink.error(CurrentLease.lost(lease))));
    Sinks.Empty<Object> ended = Sinks.empty();
    return Flux.merge(1, work.doOnComplete(ended::tryEmitEmpty), loss.or(ended.asMono()));
  }

  private static Mono<Void> tie(SharedLease held) {
    return OuterTransaction.PRESENT ? ReactiveTransaction.keep(held) : Mono.empty();
  }

  private Object asReturned(Flux<Object> values) {
    return adapter.fromPublisher(adapter.isMultiValue() ? values : values.singleOrEmpty());
  }
}
