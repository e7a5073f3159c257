package dev.locktrial.testkit.contract;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.TERM;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.DistributedLock;
import dev.locktrial.DistributedReadWriteLock;
import dev.locktrial.Kind;
import dev.locktrial.Latch;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What each kind of lock must do. Of a kind that the backend lacks, only the refusal is tested. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(TestArguments.class)
public abstract class KindsContract {
  private static final Duration MOMENT = Duration.ofMillis(150);

  private @Nullable Set<Kind> declared;

  /** A URL of the store under test, with a term of {@link Locks#TERM}. */
  protected abstract String url();

  /** A second user of the same locks. */
  protected LockService rivalOf(LockService service) {
    return Locks.ready(url());
  }

  final LockService service() {
    return Locks.ready(url());
  }

  final synchronized Stream<Kind> declaredKinds() {
    if (declared == null) {
      try (LockService locks = service()) {
        declared = locks.kinds();
      }
    }
    return declared.stream().sorted();
  }

  @Scenario
  protected void aKindIsEitherDeclaredOrRefusedWhenItIsCreated(LockService locks) {
    for (Kind kind : Kind.values()) {
      Runnable create =
          kind == Kind.LATCH ? () -> locks.latch("a", 1) : () -> KindAsMutex.lock(locks, kind, "a");
      if (locks.kinds().contains(kind)) {
        create.run();
      } else {
        assertThatThrownBy(create::run)
            .isInstanceOf(UnsupportedOperationException.class)
            .hasMessageContainingAll(locks.guarantees().backend(), "these have one", "memory");
      }
    }
  }

  @KindScenario(Kind.FAIR_MUTEX)
  protected void aFairMutexServesThreadsOfSeveralServicesInTheOrderOfAsking(
      LockService a, LockService b, String name) {
    Lease held = take(a, name);
    List<CompletableFuture<Long>> tokens = new ArrayList<>();
    for (LockService asking : List.of(b, a, a, b, b, a)) {
      tokens.add(queue(asking.fairMutex(name)).thenApply(Locks::tokenOf));
    }

    held.close();

    assertThat(tokens.stream().map(Locks::result).toList()).isSorted().doesNotHaveDuplicates();
  }

  @KindScenario(Kind.READ_WRITE_LOCK)
  protected void readersShareAndAWaitingWriterComesBeforeLaterReaders(
      LockService a, LockService b, String name) {
    Lease first = a.readWriteLock(name).read().acquire(Duration.ZERO);
    Lease second = b.readWriteLock(name).read().acquire(Duration.ZERO);
    CompletableFuture<Lease> writer = queue(b.readWriteLock(name).write());
    CompletableFuture<Lease> lateHere = queue(a.readWriteLock(name).read());
    CompletableFuture<Lease> lateThere = queue(b.readWriteLock(name).read());

    first.close();
    assertThat(a.readWriteLock(name).write().tryAcquire(MOMENT)).isEmpty();
    assertThat(writer).isNotDone();
    second.close();

    try (Lease writing = result(writer)) {
      assertThat(writing.fencingToken()).isGreaterThan(second.fencingToken());
      assertThat(a.readWriteLock(name).read().tryAcquire(MOMENT)).isEmpty();
      assertThat(List.of(lateHere, lateThere)).noneMatch(Future::isDone);
    }
    assertThat(List.of(result(lateHere), result(lateThere))).allMatch(Lease::isValid);
  }

  @KindScenario(Kind.READ_WRITE_LOCK)
  protected void readersBehindAWriterThatGivesUpAreAdmitted(LockService a, LockService b) {
    try (Lease reading = a.readWriteLock("gives-up").read().acquire(PATIENCE)) {
      CompletableFuture<Lease> writer = queue(b.readWriteLock("gives-up").write());
      CompletableFuture<Lease> reader = queue(a.readWriteLock("gives-up").read());

      writer.cancel(false);

      assertThat(result(reader, TERM.dividedBy(2)).isValid()).isTrue();
      assertThat(reading.isValid()).isTrue();
    }
  }

  @KindScenario(Kind.READ_WRITE_LOCK)
  protected void upgradingFailsAtOnce(LockService locks) {
    DistributedReadWriteLock lock = locks.readWriteLock(newName());

    assertThatThrownBy(() -> lock.read().withLock(PATIENCE, read -> lock.write().acquire(PATIENCE)))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("holds the read lock");
    lock.write().acquire(Duration.ZERO).close();
  }

  @KindScenario(Kind.READ_WRITE_LOCK)
  protected void downgradingLetsReadersInAndKeepsWaitingWritersOut(
      LockService a, LockService b, String name) {
    DistributedReadWriteLock lock = a.readWriteLock(name);
    List<CompletableFuture<Lease>> waiting = new ArrayList<>();

    Lease reading =
        lock.write()
            .withLock(
                PATIENCE,
                writing -> {
                  waiting.add(queue(b.readWriteLock(name).read()));
                  waiting.add(queue(b.readWriteLock(name).write()));
                  return lock.read().acquire(Duration.ZERO);
                });

    result(waiting.getFirst()).close();
    assertValidThroughout(reading, TERM.plus(MOMENT));
    assertThat(waiting.get(1)).isNotDone();
    reading.close();
    assertThat(result(waiting.get(1)).fencingToken()).isGreaterThan(reading.fencingToken());
  }

  @KindScenario(Kind.READ_WRITE_LOCK)
  protected void aDowngradedWriteGrantIsNotPassedToALocalWriter(LockService locks) {
    for (int round = 0; round < 10; round++) {
      DistributedReadWriteLock lock = locks.readWriteLock(newName());
      List<CompletableFuture<Lease>> writer = new ArrayList<>();
      DistributedLock.Work<Lease, RuntimeException> downgrade =
          writing -> {
            writer.add(lock.write().acquireAsync(PATIENCE));
            return lock.read().acquire(Duration.ZERO);
          };

      try (Lease reading = lock.write().withLock(PATIENCE, downgrade)) {
        assertValidThroughout(reading, Duration.ofMillis(20));
        assertThat(writer.getFirst()).isNotDone();
      }
      result(writer.getFirst()).close();
    }
  }

  @KindScenario(Kind.SEMAPHORE)
  protected void aSemaphoreAdmitsItsPermitsAndAnyReleaseAdmitsTheNext(
      LockService a, LockService b, String name) {
    List<Lease> held =
        Stream.of(a, b, a).map(each -> each.semaphore(name, 3).acquire(Duration.ZERO)).toList();
    CompletableFuture<Lease> fourth = queue(b.semaphore(name, 3));
    CompletableFuture<Lease> fifth = queue(a.semaphore(name, 3));

    held.get(1).close();
    assertThat(result(fourth).isValid()).isTrue();
    assertThat(fifth).isNotDone();
    held.get(0).close();
    assertThat(result(fifth).isValid()).isTrue();
  }

  @KindScenario(Kind.SEMAPHORE)
  protected void clientsThatDisagreeAboutThePermitsAreToldSo(
      LockService a, LockService b, String name) {
    Lease held = a.semaphore(name, 2).acquire(PATIENCE);

    assertThatThrownBy(() -> b.semaphore(name, 5).tryAcquire(PATIENCE))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("in use with 2 permits, and was asked for with 5");
    held.close();
    b.semaphore(name, 5).acquire(PATIENCE).close();
  }

  @KindScenario(Kind.SEMAPHORE)
  @ResourceLock(Scenario.PROCESS)
  protected void manyCallersFillASemaphoreAndNeverExceedItsPermits(
      LockService a, LockService b, String name) {
    AtomicInteger inside = new AtomicInteger();
    Executor shortly = CompletableFuture.delayedExecutor(3, TimeUnit.MILLISECONDS, Runnable::run);
    List<CompletableFuture<Integer>> holderCounts = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      holderCounts.add(
          (i % 2 == 0 ? a : b)
              .semaphore(name, 3)
              .acquireAsync(PATIENCE)
              .thenCompose(lease ->
                  CompletableFuture.completedFuture(inside.incrementAndGet())
                      .whenCompleteAsync((_, _) -> inside.decrementAndGet(), shortly)
                      .whenComplete((_, _) -> inBackground(() -> Locks.tokenOf(lease)))));
    }

    assertThat(holderCounts.stream().mapToInt(Locks::result).max()).hasValue(3);
  }

  @KindScenario(Kind.FAIR_MUTEX)
  @ResourceLock(Scenario.PROCESS)
  protected void aLongQueueOfWaitersTimesOutAsBusyAndCancelledOnesLeakNothing(
      LockService a, LockService b, String name) {
    Lease held = take(a, name);
    List<CompletableFuture<Lease>> patient =
        Stream.generate(() -> b.fairMutex(name).acquireAsync(PATIENCE)).limit(80).toList();
    List<CompletableFuture<Lease>> hasty =
        Stream.generate(() -> b.fairMutex(name).acquireAsync(TERM)).limit(2000).toList();

    for (CompletableFuture<Lease> waiter : hasty) {
      assertThatThrownBy(waiter::join).hasCauseInstanceOf(LockTimeoutException.class);
    }
    patient.forEach(waiter -> waiter.cancel(false));
    Stream.generate(() -> b.fairMutex(name).acquireAsync(Duration.ZERO))
        .limit(2000)
        .toList()
        .forEach(waiter ->
            assertThatThrownBy(waiter::join).hasCauseInstanceOf(LockTimeoutException.class));
    held.close();
    a.mutex(name).acquire(TERM.dividedBy(2)).close();
  }

  @KindScenario(Kind.EXPIRING_SEMAPHORE)
  protected void anExpiringPermitEndsOnTimeThoughItsHolderLivesAndIsRenewedUntilThen(
      LockService a, LockService b, String name) {
    Duration lifetime = TERM.plusMillis(500);
    long start = System.nanoTime();
    Lease first = a.expiringSemaphore(name, 1, lifetime).acquire(PATIENCE);
    CompletableFuture<Duration> told = new CompletableFuture<>();
    first.onLost(() -> told.complete(since(start)));

    Lease next = b.semaphore(name, 1).acquire(lifetime.plusSeconds(1));

    assertThat(first.isValid()).isFalse();
    assertThat(result(told)).isBetween(lifetime, lifetime.plusSeconds(1));
    assertThatThrownBy(first::close).hasMessageContaining("2500 ms are over");
    assertThat(next.isValid()).isTrue();
  }

  @KindScenario(Kind.LATCH)
  protected void aLatchOpensAtItsLastArrivalAndStaysOpen(
      LockService a, LockService b, String name) {
    assertThat(b.latch(name, 3).count()).isEqualTo(3);
    Future<Boolean> waiter = inBackground(() -> b.latch(name, 3).await(PATIENCE));
    a.latch(name, 3).countDown();
    b.latch(name, 3).countDown();
    assertThat(a.latch(name, 3).await(MOMENT)).isFalse();
    assertThat(a.latch(name, 3).count()).isOne();
    assertThat(waiter).isNotDone();

    a.latch(name, 3).countDown();

    assertThat(result(waiter, TERM.dividedBy(2))).isTrue();
    b.latch(name, 3).countDown();
    assertThat(b.latch(name, 3).count()).isZero();
    assertThat(a.latch(name, 3).await(Duration.ZERO)).isTrue();
  }

  @KindScenario(Kind.LATCH)
  protected void clientsThatDisagreeAboutALatchsCountAreToldSo(
      LockService a, LockService b, String name) {
    a.latch(name, 2).countDown();
    Latch wrong = b.latch(name, 1);

    for (Runnable call :
        List.<Runnable>of(wrong::countDown, wrong::count, () -> wrong.await(TERM))) {
      assertThatThrownBy(call::run).hasMessageContaining("in use with a count of 2");
    }
    assertThat(b.latch(name, 2).count()).isOne();
  }

  @KindScenario(Kind.LATCH)
  protected void anOpenLatchIsForgottenInTheEndButNotByItsHandleNorOneThatIsStillShut() {
    try (LockService locks = Locks.ready(with(url(), "keepLatches=4s"))) {
      String name = newName();
      Latch shut = locks.latch(newName(), 2);
      shut.countDown();
      Latch open = locks.latch(name, 1);
      long start = System.nanoTime();
      open.countDown();

      eventually().pollInterval(MOMENT).until(() -> locks.latch(name, 1).count() == 1);

      assertThat(since(start)).isGreaterThan(Duration.ofMillis(3900));
      assertThat(open.await(Duration.ZERO)).isTrue();
      assertThat(shut.count()).isOne();
    }
  }

  @KindScenario(Kind.MULTI_LOCK)
  protected void aMultiLockTakesAllOrNoneAndHasATokenForEachName(LockService a, LockService b) {
    String one = "a" + newName();
    String other = "b" + newName();
    Lease blocker = take(b, other);

    assertThat(a.multiLock(other, one).tryAcquire(MOMENT)).isEmpty();
    assertThat(isFree(b, one)).isTrue();
    blocker.close();

    try (Lease both = a.multiLock(other, one, other).acquire(Duration.ZERO)) {
      assertThat(List.of(one, other)).noneMatch(name -> isFree(b, name));
      assertThat(both.fencingToken(other)).isGreaterThan(blocker.fencingToken());
      assertThat(both.fencingToken()).isIn(both.fencingToken(one), both.fencingToken(other));
      assertThatThrownBy(() -> both.fencingToken("third")).hasMessageContaining("not on the lock");
    }
    assertThat(List.of(one, other)).allMatch(name -> isFree(b, name));
  }

  @KindScenario(Kind.MULTI_LOCK)
  protected void aMultiLockIsReentrantWithTheMutexesOfItsNames(LockService locks) {
    String one = newName();
    String other = newName();
    DistributedLock both = locks.multiLock(one, other);

    locks
        .mutex(one)
        .withLock(
            PATIENCE,
            outer -> {
              long inner = both.withLock(Duration.ZERO, lease -> lease.fencingToken(one));
              assertThat(inner).isEqualTo(outer.fencingToken());
              assertThat(outer.isValid()).isTrue();
              return assertThat(isFree(locks, other)).isTrue();
            });

    assertThat(isFree(locks, one)).isTrue();
  }

  @KindScenario(Kind.MULTI_LOCK)
  @ResourceLock(Scenario.PROCESS)
  protected void multiLocksThatListTheirNamesInOppositeOrdersDoNotDeadlock(
      LockService a, LockService b) {
    String one = newName();
    String other = newName();
    AtomicInteger count = new AtomicInteger();

    Stream.of(a.multiLock(one, other), b.multiLock(other, one))
        .map(lock -> inBackground(() -> addFiftyTimes(lock, count)))
        .toList()
        .forEach(Locks::result);

    assertThat(count).hasValue(100);
  }

  private static int addFiftyTimes(DistributedLock lock, AtomicInteger count)
      throws InterruptedException {
    for (int i = 0; i < 50; i++) {
      try (Lease lease = lock.acquire(PATIENCE)) {
        int read = count.get();
        Thread.sleep(1);
        count.set(read + 1);
      }
    }
    return count.get();
  }
}
