package dev.locktrial.spring;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class LockedAsyncTest {
  static class Jobs {
    @Locked(key = "'job'", maxWait = "50ms")
    CompletableFuture<String> future(Supplier<CompletableFuture<String>> work) {
      return work.get();
    }

    @Locked(key = "'job'")
    Future<String> plainFuture(Future<String> work) {
      return work;
    }

    @Locked(key = "'job'")
    Mono<String> mono(Supplier<Mono<String>> work) {
      return work.get();
    }

    @Locked(key = "'job'")
    Flux<Integer> flux(Flux<Integer> work) {
      return work;
    }

    @Locked(key = "'brief'", kind = LockKind.SEMAPHORE, lifetime = "100ms")
    Mono<String> brief(Mono<String> work) {
      return work;
    }
  }

  private static void withJobs(BiConsumer<Jobs, LockService> test) {
    Contexts.IN_MEMORY
        .withBean(Jobs.class)
        .run(context ->
            test.accept(context.getBean(Jobs.class), context.getBean(LockService.class)));
  }

  @Test
  void aFutureHoldsTheLockUntilItCompletesAndASecondCallIsNoReentry() {
    withJobs((jobs, locks) -> {
      CompletableFuture<String> work = new CompletableFuture<>();
      CompletableFuture<String> first = jobs.future(() -> work);

      assertThatThrownBy(jobs.future(() -> fail("it ran"))::join)
          .hasCauseInstanceOf(LockTimeoutException.class);
      work.complete("done");
      assertThat(result(first)).isEqualTo("done");
      assertThat(isFree(locks, "job")).isTrue();
    });
  }

  @Test
  void cancellingTheResultReleasesOnlyWhenTheWorkEnds() {
    withJobs((jobs, locks) -> {
      FutureTask<String> work = new FutureTask<>(() -> "done");
      jobs.plainFuture(work).cancel(true);

      assertThat(locks.mutex("job").tryAcquire(Duration.ofMillis(100))).isEmpty();
      work.run();
      eventually().until(() -> isFree(locks, "job"));
    });
  }

  @Test
  void aFailureBeforeOrInTheFutureReleases() {
    withJobs((jobs, locks) -> {
      assertThatThrownBy(() ->
              jobs.future(() -> {
                throw new ArithmeticException();
              }))
          .isInstanceOf(ArithmeticException.class);
      assertThatThrownBy(jobs.future(() -> CompletableFuture.failedFuture(new IOException()))::join)
          .hasCauseInstanceOf(IOException.class);
      assertThat(isFree(locks, "job")).isTrue();
    });
  }

  @Test
  void eachSubscriptionTakesTheLockAndOnlyThenCallsTheMethod() {
    withJobs((jobs, locks) -> {
      Mono<String> tokens =
          jobs.mono(() -> Mono.just(Long.toString(CurrentLease.get().fencingToken())));
      assertThat(isFree(locks, "job")).isTrue();

      assertThat(tokens.block()).isLessThan(tokens.block());
      assertThat(isFree(locks, "job")).isTrue();
      assertThat(jobs.mono(Mono::empty).block()).isNull();
      assertThatThrownBy(jobs.mono(() -> Mono.error(new ArithmeticException()))::block)
          .isInstanceOf(ArithmeticException.class);
      assertThat(isFree(locks, "job")).isTrue();
    });
  }

  @Test
  void aFluxHoldsTheLockForEveryElementAndCancellingReleases() {
    withJobs((jobs, locks) -> {
      assertThat(jobs.flux(Flux.range(0, 100)).filter(n -> !isFree(locks, "job")).count().block())
          .isEqualTo(100);

      Disposable holding = jobs.flux(Flux.never()).subscribe();
      eventually().until(() -> !isFree(locks, "job"));
      jobs.flux(Flux.never()).subscribe().dispose();
      holding.dispose();
      eventually().until(() -> isFree(locks, "job"));
    });
  }

  @Test
  void aLostLeaseCancelsThePublisher() {
    withJobs((jobs, locks) -> {
      AtomicBoolean cancelled = new AtomicBoolean();

      assertThatThrownBy(
              jobs.brief(Mono.<String>never().doOnCancel(() -> cancelled.set(true)))::block)
          .isInstanceOf(LeaseLostException.class);
      assertThat(cancelled).isTrue();
    });
  }

  @Test
  void anOuterReactiveTransactionKeepsTheLockAndDoesNotCommitAfterALoss() {
    withJobs((jobs, locks) -> {
      List<String> endings = new CopyOnWriteArrayList<>();
      TransactionalOperator outer =
          TransactionalOperator.create(
              new RecordedTransactions(
                  ending -> endings.add(ending + (isFree(locks, "job") ? " free" : " held"))));

      outer.transactional(jobs.mono(() -> Mono.just("sold"))).block();
      assertThat(isFree(locks, "job")).isTrue();
      assertThatThrownBy(
              outer.transactional(
                      jobs.brief(Mono.just("sold")).delayElement(Duration.ofMillis(150)))
                  ::block)
          .isInstanceOf(LeaseLostException.class);

      assertThat(endings).containsExactly("commit held", "rollback free");
    });
  }

  @EnableTransactionManagement
  static class Transactions {}

  static class Orders {
    @Locked(key = "'job'")
    @Transactional
    public Mono<String> place(Function<Lease, Mono<String>> work) {
      return work.apply(CurrentLease.get());
    }
  }

  private static void withOrders(Consumer<String> endings, BiConsumer<Orders, LockService> test) {
    Contexts.IN_MEMORY
        .withUserConfiguration(Transactions.class)
        .withBean(RecordedTransactions.class, () -> new RecordedTransactions(endings))
        .withBean(Orders.class)
        .run(context ->
            test.accept(context.getBean(Orders.class), context.getBean(LockService.class)));
  }

  @Test
  void itsOwnReactiveTransactionLooksAtTheLeaseBeforeItCommits() {
    List<String> endings = new CopyOnWriteArrayList<>();
    withOrders(
        endings::add,
        (orders, locks) -> {
          // A closed lease is invalid and calls no listener, as a lost one is just after a pause.
          assertThatThrownBy(
                  orders.place(lease -> Mono.just("sold").doOnNext(sold -> lease.close()))::block)
              .isInstanceOf(LeaseLostException.class);
          assertThat(orders.place(lease -> Mono.just("sold")).block()).isEqualTo("sold");
          assertThat(isFree(locks, "job")).isTrue();
        });

    assertThat(endings).containsExactly("rollback", "commit");
  }

  @Test
  void cancellingDuringTheCommitReleasesOnlyAfterIt() {
    CompletableFuture<String> committing = new CompletableFuture<>();
    CompletableFuture<Void> mayEnd = new CompletableFuture<>();
    withOrders(
        ending -> {
          committing.complete(ending);
          mayEnd.join();
        },
        (orders, locks) -> {
          Disposable caller = orders.place(lease -> Mono.just("sold")).subscribe();
          assertThat(result(committing)).isEqualTo("commit");
          caller.dispose();

          assertThat(locks.mutex("job").tryAcquire(Duration.ofMillis(200))).isEmpty();
          mayEnd.complete(null);
          eventually().until(() -> isFree(locks, "job"));
        });
  }
}
