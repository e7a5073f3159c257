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

import dev.locktrial.Hazard;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockInterruptedException;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.contract.TestArguments.Routed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What a backend must do when the network between it and a real cluster fails. */
public abstract class FaultContract extends SharedLockContract {
  /** One term, and time for a store to notice that it has passed. */
  private static final Duration ABOUT_A_TERM = TERM.plusMillis(1500);

  @SuppressWarnings("NullAway.Init") // Set before the first test.
  @AutoClose
  private Cluster cluster;

  /** Starts the servers that all tests of the class share. */
  protected abstract Cluster startCluster();

  /** Turns a URL of the cluster into one for the backend, with a term of {@link Locks#TERM}. */
  protected abstract String lockUrl(String clusterUrl);

  protected final Cluster cluster() {
    return cluster;
  }

  @Override
  protected final String url() {
    return lockUrl(cluster.url());
  }

  protected final LockService service(Route route) {
    return service(lockUrl(route.url()));
  }

  @BeforeAll
  protected final void startServers() {
    cluster = startCluster();
  }

  @Scenario
  protected void aStoreThatCannotAnswerIsUnavailableAtAboutTheEndOfTheWait(
      Route route, @Routed LockService locks) {
    route.blackHole();
    long start = System.nanoTime();
    assertThatThrownBy(() -> locks.mutex(newName()).tryAcquire(Duration.ofMillis(500)))
        .isInstanceOf(LockUnavailableException.class);
    assertThat(since(start)).isBetween(Duration.ofMillis(500), Duration.ofMillis(1100));
    route.heal();
    take(locks, newName()).close();
  }

  @Scenario
  protected void anAcquireThatTimedOutBeforeItsReplyLeavesTheLockFree(
      Route route, @Routed LockService a, LockService b, String name) {
    route.holdReplies();
    assertThatThrownBy(() -> a.mutex(name).acquire(Duration.ofMillis(100)))
        .isInstanceOf(LockUnavailableException.class);
    route.heal();
    b.mutex(name).acquire(ABOUT_A_TERM).close();
  }

  @Scenario
  protected void anAcquireThatWasInterruptedBeforeItsReplyLeavesTheLockFree(
      Route route, @Routed LockService a, LockService b, String name) {
    route.holdReplies();
    FutureTask<Lease> acquire = new FutureTask<>(() -> take(a, name));
    Thread caller = Thread.ofPlatform().start(acquire);
    route.awaitHeldBytes();
    caller.interrupt();
    route.heal();
    assertThatThrownBy(acquire::get).hasCauseInstanceOf(LockInterruptedException.class);
    b.mutex(name).acquire(ABOUT_A_TERM).close();
  }

  @Scenario
  protected void anAcquireRetriedAfterALostReplyNeedsOnlyOneRelease(
      Route route, @Routed LockService a, LockService b, String name) {
    route.holdReplies();
    Future<Lease> acquire = inBackground(() -> take(a, name));
    route.awaitHeldBytes();
    route.cut();
    route.heal();
    result(acquire).close();
    assertThat(isFree(b, name)).isTrue();
  }

  @Scenario
  protected void aGrantThatArrivesAfterItsTermIsNotHandedOut(
      Route route, @Routed LockService a, LockService b, String name) {
    route.holdReplies();
    long start = System.nanoTime();
    Future<Lease> late = inBackground(() -> take(a, name));
    route.awaitHeldBytes();
    eventually().until(() -> since(start).compareTo(TERM) > 0);
    try (Lease successor = take(b, name)) {
      route.heal();
      assertValidThroughout(successor, TERM.dividedBy(2));
      assertThat(late).isNotDone();
    }
    try (Lease lease = result(late)) {
      assertThat(lease.isValid()).isTrue();
    }
  }

  @Scenario
  protected void aCutOffHolderIsToldBeforeItsSuccessorIsGrantedAndCannotFreeIt(
      Route route, @Routed LockService a, LockService b, LockService c, String name) {
    Lease stale = take(a, name);
    AtomicInteger told = new AtomicInteger();
    stale.onLost(told::incrementAndGet);
    route.blackHole();
    try (Lease successor = b.mutex(name).acquire(ABOUT_A_TERM)) {
      assertThat(told).hasValue(1);
      assertThat(stale.isValid()).isFalse();
      assertThat(successor.fencingToken()).isGreaterThan(stale.fencingToken());
      route.heal();
      take(a, newName()).close();
      assertThatThrownBy(stale::close).isInstanceOf(LeaseLostException.class);
      assertThat(isFree(c, name)).isFalse();
      assertThat(told).hasValue(1);
    }
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  protected void listenersThatBlockDoNotDelayOneAnotherPastASuccessorsGrant() {
    CompletableFuture<Void> unblock = new CompletableFuture<>();
    try (Route route = cluster.openRoute();
        LockService a = service(route);
        LockService b = service()) {
      List<String> names = Stream.generate(Locks::newName).limit(12).toList();
      Set<String> told = ConcurrentHashMap.newKeySet();
      for (String name : names) {
        take(a, name)
            .onLost(() -> {
              told.add(name);
              unblock.join();
            });
      }
      route.blackHole();
      List<CompletableFuture<Boolean>> toldFirst =
          names.stream()
              .map(name ->
                  b.mutex(name).acquireAsync(PATIENCE).thenApply(lease -> told.contains(name)))
              .toList();
      assertThat(toldFirst.stream().map(Locks::result)).containsOnly(true);
      unblock.complete(null);
      route.heal();
    } finally {
      unblock.complete(null);
    }
  }

  @Scenario
  protected void oneFailedRenewalDoesNotEndALease(
      Route route, @Routed LockService a, LockService b, String name) {
    try (Lease lease = take(a, name)) {
      route.blackHole();
      route.awaitHeldBytes();
      if (a.guarantees().exclusiveThrough().contains(Hazard.CONNECTION_RESET)) {
        route.cut();
      }
      route.heal();
      assertValidThroughout(lease, TERM.multipliedBy(3));
      assertThat(isFree(b, name)).isFalse();
    }
  }

  @Scenario
  protected void aReleaseMadeWhileCutOffTakesEffectInTheEnd(
      Route route, @Routed LockService a, LockService b, String name) {
    Lease lease = take(a, name);
    route.blackHole();
    lease.close();
    route.cut();
    route.heal();
    b.mutex(name).acquire(ABOUT_A_TERM).close();
  }

  @Scenario
  protected void aWaiterWhoseWakeUpWasLostIsGrantedWithinASecond(
      Route route, @Routed LockService b, LockService a, String name) {
    Lease held = take(a, name);
    CompletableFuture<Lease> waiter = queue(b, name);
    route.holdReplies();
    held.close();
    route.awaitHeldBytes();
    route.cut();
    route.heal();
    result(waiter, Duration.ofSeconds(1)).close();
  }

  @Scenario
  protected void fiveDeadWaitersDelayALiveOneByAboutOneTermInAll() {
    List<LockService> dead = new ArrayList<>();
    try (Route route = cluster.openRoute();
        LockService holder = service();
        LockService live = service()) {
      String name = newName();
      Lease held = take(holder, name);
      for (int i = 0; i < 5; i++) {
        dead.add(service(route));
        assertThat(queue(dead.get(i), name)).isNotDone();
      }
      CompletableFuture<Lease> next = queue(live, name);
      route.blackHole();
      held.close();
      result(next, ABOUT_A_TERM).close();
      route.heal();
      dead.forEach(LockService::close);
    } finally {
      dead.forEach(LockService::close);
    }
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  protected void timingOutOnAThousandNamesKeepsThreadsAndConnectionsBounded(
      Route route, @Routed LockService waiter, LockService holder) {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    for (int round = 0; round < 10; round++) {
      List<String> names = Stream.generate(Locks::newName).limit(100).toList();
      List<Lease> held = names.stream().map(name -> take(holder, name)).toList();
      names.stream()
          .map(name -> waiter.mutex(name).acquireAsync(Duration.ofMillis(50)))
          .toList()
          .forEach(wait ->
              assertThatThrownBy(wait::join).hasCauseInstanceOf(LockTimeoutException.class));
      held.forEach(Lease::close);
    }
    assertThat(route.connections()).isLessThan(100);
    assertThat(clientThreadsSince(before)).hasSizeLessThan(50);
    assertNothingLeftWaiting();
  }

  /** Checks, by looking into the store, that waits which have timed out left nothing there. */
  protected void assertNothingLeftWaiting() {}

  @Test
  @ResourceLock(Scenario.PROCESS)
  protected void aClosedServiceLeavesNoThreadOrConnection(Route route, LockService other) {
    String contended = newName();
    Lease held = take(other, contended);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (LockService locks = service(route)) {
      take(locks, newName()).onLost(() -> {});
      assertThat(queue(locks, contended)).isNotDone();
    }
    held.close();
    other.close();
    eventually()
        .atMost(PATIENCE.dividedBy(6))
        .untilAsserted(() -> {
          assertThat(clientThreadsSince(before)).isEmpty();
          assertThat(route.connections()).isZero();
        });
  }

  private static List<String> clientThreadsSince(Set<Thread> before) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !before.contains(thread))
        .map(Thread::getName)
        .filter(name -> !name.matches("(?i).*(proxy|junit|process reaper|surefire).*"))
        .toList();
  }
}
