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
 * lost lease cancels the publisher, which rolls a reactive transaction back.
 */
final class PublisherHolder implements LockedMethod.Holder {
  private final ReactiveAdapter adapter;

  PublisherHolder(ReactiveAdapter adapter) {
    this.adapter = adapter;
  }

  @Override
  public Object call(DistributedLock lock, Duration wait, MethodInvocation call) {
    return adapter.fromPublisher(
        adapter.isMultiValue() ? held(lock, wait, call) : held(lock, wait, call).singleOrEmpty());
  }

  private Flux<Object> held(DistributedLock lock, Duration wait, MethodInvocation call) {
    return Flux.usingWhen(
            Mono.fromFuture(() -> lock.acquireAsync(wait)).doOnDiscard(Lease.class, Lease::close),
            lease -> work(lease, call),
            PublisherHolder::release,
            (lease, failure) -> release(lease).onErrorComplete(LeaseLostException.class),
            lease -> release(lease).onErrorComplete(LeaseLostException.class))
        // Reactor wraps what a clean-up throws.
        .onErrorMap(
            failure ->
                failure.getCause() instanceof LeaseLostException lost
                        && failure.getClass() == RuntimeException.class
                    ? lost
                    : failure);
  }

  private Flux<Object> work(Lease lease, MethodInvocation call) {
    Mono<Object> loss =
        Mono.create(sink -> lease.onLost(() -> sink.error(CurrentLease.lost(lease))));
    // An invocation proceeds only once, and a publisher can be subscribed to many times.
    Flux<Object> work =
        Mono.fromCallable(
                () -> CurrentLease.during(lease, ((ProxyMethodInvocation) call).invocableClone()))
            .flatMapMany(returned -> adapter.<Object>toPublisher(returned));
    return Flux.defer(
        () -> {
          // Merged, because an error in one of the two then cancels the other.
          Sinks.Empty<Object> ended = Sinks.empty();
          return Flux.merge(1, work.doOnComplete(ended::tryEmitEmpty), loss.or(ended.asMono()));
        });
  }

  private static Mono<Void> release(Lease lease) {
    Mono<Void> close =
        Mono.<Void>fromRunnable(lease::close).subscribeOn(Schedulers.boundedElastic());
    return OuterTransaction.PRESENT ? OuterReactiveTransaction.keepOrElse(lease, close) : close;
  }
}
