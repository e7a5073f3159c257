package dev.locktrial.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** The recipes of docs/kinds.md. Cancelling gives the lock up, whether it is held or awaited. */
class ReactiveUseTest {
  private static final Duration WAIT = Duration.ofSeconds(30);

  @AutoClose private final LockService locks = LockService.connect("memory:");
  private final DistributedLock lock = locks.mutex("phone");

  static <T> Mono<T> withLease(DistributedLock lock, Duration wait, Function<Lease, Mono<T>> work) {
    return Mono.usingWhen(
        Mono.fromFuture(() -> lock.acquireAsync(wait)).doOnDiscard(Lease.class, Lease::close),
        work,
        lease ->
            Mono.fromRunnable(lease::close)
                .subscribeOn(reactor.core.scheduler.Schedulers.boundedElastic()));
  }

  static <T> Single<T> withLeaseRx(
      DistributedLock lock, Duration wait, Function<Lease, Single<T>> work) {
    return Single.using(
        () -> lock.acquireAsync(wait),
        asked -> Single.fromCompletionStage(asked).flatMap(work::apply),
        asked -> {
          asked.cancel(false);
          asked.thenAcceptAsync(Lease::close);
        });
  }

  @Test
  void reactorReleasesWhenTheWorkEndsOrIsCancelled() {
    assertThat(withLease(lock, WAIT, lease -> Mono.just(lease.isValid())).block()).isTrue();
    assertCancellingLeaksNothing(
        taken -> withLease(lock, WAIT, lease -> Mono.never().doFirst(taken)).subscribe()::dispose);
  }

  @Test
  void rxJavaReleasesWhenTheWorkEndsOrIsCancelled() {
    assertThat(withLeaseRx(lock, WAIT, lease -> Single.just(lease.isValid())).blockingGet())
        .isTrue();
    assertCancellingLeaksNothing(taken ->
        withLeaseRx(lock, WAIT, lease -> Single.never().doOnSubscribe(work -> taken.run()))
                .subscribe()
            ::dispose);
  }

  private void assertCancellingLeaksNothing(Function<Runnable, Runnable> subscribe) {
    CompletableFuture<Boolean> taken = new CompletableFuture<>();
    Runnable cancelHolder = subscribe.apply(() -> taken.complete(true));
    taken.join();
    assertThat(lock.tryAcquire(Duration.ZERO)).isEmpty();
    subscribe.apply(() -> {}).run();
    cancelHolder.run();

    // The grant and the cancellation race.
    for (int round = 0; round < 2000; round++) {
      Lease held = lock.acquire(Duration.ofSeconds(5));
      Runnable cancel = subscribe.apply(() -> {});
      held.close();
      LockSupport.parkNanos(round * 50L);
      cancel.run();
    }
    lock.acquire(Duration.ofSeconds(5)).close();
  }
}
