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
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.DistributedLock;
import dev.locktrial.Kind;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.LockUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What one service must do, on any backend. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(TestArguments.class)
public abstract class LockContract {
  /** Names that stores are apt to reject, cut short, or confuse with one another. */
  static final List<String> AWKWARD_NAMES =
      List.of(
          "a",
          "A",
          "a ",
          " a",
          "a/",
          "/a",
          "a/b",
          "a//b",
          ".",
          "..",
          "a\0",
          "a\0b",
          "a\nb",
          "%",
          "%0025",
          "?",
          "\uD800",
          "\uD801",
          "\uD83D\uDD12",
          "\u00e9",
          "e\u0301",
          "{a}",
          "{a}b",
          "{}",
          "}{",
          "'; drop table x; --",
          "\"",
          "\\",
          "*",
          "NULL",
          "zookeeper",
          "state",
          "7",
          "07",
          "x".repeat(1000),
          "x".repeat(999) + "y",
          "\u9501".repeat(LockService.MAX_NAME_LENGTH));

  /** A URL of the store under test, with a term of {@link Locks#TERM}. */
  protected abstract String url();

  /** The kind of lock that every test uses as its mutex. The backend must declare it. */
  protected Kind kind() {
    return Kind.MUTEX;
  }

  protected final LockService service() {
    return service(url());
  }

  final LockService service(String url) {
    return KindAsMutex.wrap(Locks.ready(url), kind());
  }

  @Scenario
  protected void tokensRiseFromEachLeaseToTheNext(LockService locks, String name) {
    long last = 0;
    for (int i = 0; i < 20; i++) {
      try (Lease lease = take(locks, name)) {
        assertThat(lease.isValid()).isTrue();
        assertThat(lease.fencingToken()).isGreaterThan(last);
        last = lease.fencingToken();
      }
    }
  }

  @Scenario
  protected void anyThreadMayCloseALeaseAndClosingTwiceIsHarmless(LockService locks, String name) {
    Lease first = result(inBackground(() -> take(locks, name)));
    first.close();
    try (Lease second = take(locks, name)) {
      first.close();
      assertThat(first.isValid()).isFalse();
      assertThat(second.isValid()).isTrue();
      assertThat(isFree(locks, name)).isFalse();
    }
  }

  @Scenario
  protected void aThreadThatWaitsForItsOwnLeaseIsToldSo(LockService locks) {
    DistributedLock lock = locks.mutex(newName());
    Lease own = lock.acquire(PATIENCE);
    long start = System.nanoTime();
    assertThatThrownBy(() -> lock.acquire(Duration.ofMillis(100)))
        .isInstanceOf(LockTimeoutException.class)
        .hasMessageContaining("this thread took it itself");
    assertThat(since(start)).isGreaterThanOrEqualTo(Duration.ofMillis(100));
    own.close();
  }

  @Scenario
  protected void withLockAndAsLockAreReentrantTogether(LockService locks, String name) {
    Lock view = locks.mutex(name).asLock();
    view.lock();
    try {
      long outer = locks.mutex(name).withLock(Duration.ZERO, Lease::fencingToken);
      long again = locks.mutex(name).withLock(Duration.ZERO, Lease::fencingToken);
      assertThat(again).isEqualTo(outer);
      boolean enteredElsewhere = result(inBackground(view::tryLock));
      assertThat(enteredElsewhere).isFalse();
    } finally {
      view.unlock();
    }
    assertThat(isFree(locks, name)).isTrue();
    assertThatThrownBy(view::unlock).isInstanceOf(IllegalMonitorStateException.class);
  }

  @Scenario
  protected void threadsOfOneServiceAreServedInArrivalOrder(LockService locks) {
    DistributedLock lock = locks.mutex(newName());
    Lease holder = lock.acquire(PATIENCE);
    List<CompletableFuture<Long>> tokens = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      tokens.add(lock.acquireAsync(PATIENCE).thenApply(Locks::tokenOf));
    }
    holder.close();
    assertThat(tokens.stream().map(Locks::result).toList()).isSorted().doesNotHaveDuplicates();
  }

  @Scenario
  protected void aLeaseIsRenewedPastItsTerm(LockService locks) {
    try (Lease lease = take(locks, newName())) {
      assertValidThroughout(lease, TERM.plus(TERM.dividedBy(2)));
    }
  }

  @Scenario
  protected void differentStringsAreDifferentLocks(LockService locks) {
    List<Lease> leases = new ArrayList<>();
    for (String name : AWKWARD_NAMES) {
      leases.add(locks.mutex(name).acquire(TERM));
    }
    assertThat(leases).allMatch(Lease::isValid);
    assertHeldForOthers(AWKWARD_NAMES);
    leases.forEach(Lease::close);
  }

  /** Checks, where a second service can see the locks, that it finds them taken. */
  void assertHeldForOthers(List<String> names) {}

  @Scenario
  protected void closingTheServiceEndsItsLeasesAndWakesItsWaiters() {
    LockService locks = service();
    String name = newName();
    Lease held = take(locks, name);
    CompletableFuture<Boolean> told = new CompletableFuture<>();
    held.onLost(() -> told.complete(true));
    CompletableFuture<Lease> waiter = queue(locks, name);

    locks.close();

    assertThat(held.isValid()).isFalse();
    assertThat(result(told)).isTrue();
    eventually().until(waiter::isDone);
    assertThatThrownBy(waiter::join)
        .cause()
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("closed");
    assertThatThrownBy(held::close).isInstanceOf(LeaseLostException.class);
    assertThatThrownBy(() -> take(locks, name))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("closed");
    locks.close();
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  protected void tenThousandVirtualThreadsWaitWithoutPinningTheirCarriers() throws Exception {
    ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
    try (LockService locks = service()) {
      String name = newName();
      Lease held = take(locks, name);
      AtomicInteger started = new AtomicInteger();
      List<Future<?>> waiters = new ArrayList<>();
      for (int i = 0; i < 10_000; i++) {
        waiters.add(
            virtual.submit(() -> {
              started.incrementAndGet();
              take(locks, name).close();
            }));
      }
      eventually().until(() -> started.get() == 10_000);
      held.close();
      waiters.forEach(Locks::result);
    } finally {
      virtual.shutdownNow();
    }
  }

  @Scenario
  protected void callersThatOverflowTheirStackAtAnyDepthCostNoLockAndNoOtherLease(LockService locks)
      throws InterruptedException {
    try (Lease bystander = take(locks, newName())) {
      DistributedLock lock = locks.mutex(newName());
      AtomicInteger successesLeft = new AtomicInteger(50);
      Thread caller =
          new Thread(null, () -> lockOnTheWayUp(lock, successesLeft), "test-caller", 256 * 1024);
      caller.start();
      caller.join();

      assertThat(successesLeft).hasValue(0);
      lock.acquire(TERM).close();
      assertThat(bystander.isValid()).isTrue();
    }
  }

  @SuppressWarnings("InfiniteRecursion") // It is meant to overflow the stack.
  private static void lockOnTheWayUp(DistributedLock lock, AtomicInteger successesLeft) {
    try {
      lockOnTheWayUp(lock, successesLeft);
    } catch (StackOverflowError | InternalError expected) {
      // The JVM wraps an overflow that happens while it links a lambda. Either way, the next
      // attempt is made here, with one frame more room.
    }
    if (successesLeft.get() > 0) {
      lock.withLock(TERM, Lease::isValid);
      successesLeft.decrementAndGet();
    }
  }
}
