package dev.locktrial.testkit.contract;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.TERM;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What services that share a store must do. It needs only the store's URL. */
public abstract class SharedLockContract extends LockContract {
  /** Whether the store keeps waiting services in a queue. If not, they race for each release. */
  protected boolean queuesInOrder() {
    return true;
  }

  @Override
  final void assertHeldForOthers(List<String> names) {
    try (LockService other = service()) {
      assertThat(names).noneMatch(name -> isFree(other, name));
    }
  }

  @Scenario
  protected void aHeldLockIsBusyForOthersAndFreeAsSoonAsItIsClosed(
      LockService a, LockService b, String name) {
    for (int round = 0; round < 10; round++) {
      try (Lease lease = a.mutex(name).acquire(Duration.ZERO)) {
        assertThat(isFree(b, name)).isFalse();
        assertThat(lease.isValid()).isTrue();
      }
      assertThat(isFree(b, name)).isTrue();
    }
  }

  @Scenario
  protected void aWaitThatTimesOutEndsOnTimeAndLeavesNoClaimBehind(
      LockService a, LockService b, String name) {
    Lease held = take(a, name);
    long start = System.nanoTime();
    assertThatThrownBy(() -> b.mutex(name).acquire(Duration.ofMillis(700)))
        .isInstanceOf(LockTimeoutException.class);
    assertThat(since(start)).isBetween(Duration.ofMillis(700), Duration.ofMillis(1200));
    held.close();
    assertThat(isFree(a, name)).isTrue();
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  protected void aReleaseWakesAWaiterSoonerThanPollingWould(
      LockService a, LockService b, String name) {
    List<Duration> delays = new ArrayList<>();
    for (int round = 0; round < 7; round++) {
      Lease held = take(a, name);
      CompletableFuture<Lease> next = queue(b, name);
      long start = System.nanoTime();
      held.close();
      try (Lease lease = result(next)) {
        delays.add(since(start));
        assertThat(lease.fencingToken()).isGreaterThan(held.fencingToken());
      }
    }
    Collections.sort(delays);
    assertThat(delays.get(delays.size() / 2)).isLessThan(Duration.ofMillis(90));
  }

  @Scenario
  protected void waitersKeepTheirPlacesForLongerThanATerm(
      LockService holder, LockService a, LockService b, String name) {
    Lease held = take(holder, name);
    CompletableFuture<Long> first = queue(a, name).thenApply(Locks::tokenOf);
    assertValidThroughout(held, TERM.dividedBy(2));
    CompletableFuture<Long> second = queue(b, name).thenApply(Locks::tokenOf);
    assertValidThroughout(held, TERM);
    held.close();
    List<Long> tokens = List.of(held.fencingToken(), result(first), result(second));
    assertThat(tokens).doesNotHaveDuplicates();
    if (queuesInOrder()) {
      assertThat(tokens).isSorted();
    }
  }

  @Scenario
  protected void aCancelledWaitLeavesNoGrantBehind(LockService a, LockService b, String name) {
    for (int round = 0; round < 20; round++) {
      Lease held = take(a, name);
      CompletableFuture<Lease> waiter = b.mutex(name).acquireAsync(PATIENCE);
      held.close();
      if (!waiter.cancel(false)) {
        result(waiter).close();
      }
    }
    eventually().atMost(TERM.dividedBy(2)).until(() -> isFree(a, name));
  }

  @Scenario
  protected void closingAServiceFreesItsLocksAtOnce(LockService other, String name) {
    try (LockService closing = service()) {
      assertThat(take(closing, name).isValid()).isTrue();
    }
    assertThat(isFree(other, name)).isTrue();
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  protected void contendingThreadsOfSeveralServicesNeverOverlapAndTokensOnlyRise(
      LockService a, LockService b, LockService c, String name) {
    AtomicInteger inside = new AtomicInteger();
    List<Long> tokens = Collections.synchronizedList(new ArrayList<>());
    List<Future<Integer>> holderCounts = new ArrayList<>();
    for (LockService service : List.of(a, b, c, a, b, c, a, b)) {
      holderCounts.add(inBackground(() -> mostHoldersSeen(service.mutex(name), inside, tokens)));
    }
    assertThat(holderCounts.stream().map(Locks::result)).containsOnly(1);
    assertThat(tokens).hasSize(8 * 60).isSorted().doesNotHaveDuplicates();
  }

  private static int mostHoldersSeen(DistributedLock lock, AtomicInteger inside, List<Long> tokens)
      throws InterruptedException {
    int largest = 0;
    for (int i = 0; i < 60; i++) {
      try (Lease lease = lock.acquire(PATIENCE)) {
        largest = Math.max(largest, inside.incrementAndGet());
        tokens.add(lease.fencingToken());
        // Long enough that the grant moves between services many times.
        Thread.sleep(1);
        inside.decrementAndGet();
      }
    }
    return largest;
  }
}
