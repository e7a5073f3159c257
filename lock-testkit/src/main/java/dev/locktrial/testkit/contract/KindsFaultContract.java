package dev.locktrial.testkit.contract;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.TERM;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.locktrial.DistributedLock;
import dev.locktrial.DistributedReadWriteLock;
import dev.locktrial.Kind;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.contract.TestArguments.Routed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What each kind must do on a real cluster. The locks also go through the tests of the mutex. */
public abstract class KindsFaultContract extends KindsContract {
  @SuppressWarnings("NullAway.Init") // Set before the first test.
  @AutoClose
  Cluster cluster;

  protected abstract Cluster startCluster();

  /** Turns a URL of the cluster into one for the backend, with a term of {@link Locks#TERM}. */
  protected abstract String lockUrl(String clusterUrl);

  @Override
  protected final String url() {
    return lockUrl(cluster.url());
  }

  final LockService service(Route route) {
    return Locks.ready(lockUrl(route.url()));
  }

  @BeforeAll
  protected final void startServers() {
    cluster = startCluster();
  }

  @KindScenario(Kind.SEMAPHORE)
  protected void aSilentHoldersPermitComesBackOnceItHasBeenTold(
      LockService b, Route route, @Routed LockService a, String name) {
    Lease silent = a.semaphore(name, 2).acquire(PATIENCE);
    Lease live = b.semaphore(name, 2).acquire(PATIENCE);
    route.blackHole();

    b.semaphore(name, 2).acquire(TERM.multipliedBy(2));

    assertThat(silent.isValid()).isFalse();
    assertThat(live.isValid()).isTrue();
    route.heal();
  }

  @KindScenario(Kind.READ_WRITE_LOCK)
  protected void aSilentReaderKeepsAWriterOutOnlyUntilItHasBeenTold(
      LockService b, Route route, @Routed LockService a, String name) {
    DistributedLock read = a.readWriteLock(name).read();
    List<Lease> silent =
        Stream.generate(() -> read.acquireAsync(PATIENCE)).limit(3).toList().stream()
            .map(Locks::result)
            .toList();
    AtomicInteger told = new AtomicInteger();
    silent.forEach(lease -> lease.onLost(told::incrementAndGet));
    route.blackHole();

    b.readWriteLock(name).write().acquire(TERM.multipliedBy(2));

    assertThat(silent).noneMatch(Lease::isValid);
    assertThat(told).hasValue(3);
    route.heal();
  }

  @KindScenario(Kind.LATCH)
  protected void anArrivalWhoseReplyIsLostCountsOnceHoweverItIsRetried(
      LockService b, Route route, @Routed LockService a, String name) {
    a.latch(name, 5).countDown();
    route.holdReplies();
    assertThatThrownBy(a.latch(name, 5)::countDown).isInstanceOf(LockUnavailableException.class);
    route.cut();
    route.heal();
    take(a, newName()).close();

    a.latch(name, 5).countDown();

    assertThat(b.latch(name, 5).count()).isEqualTo(3);
  }

  @KindScenario(Kind.READ_WRITE_LOCK)
  protected void aDowngradeThatOutlastsItsWriteLeaseFails(
      LockService b, Route route, @Routed LockService a, String name) {
    DistributedReadWriteLock lock = a.readWriteLock(name);
    List<Throwable> downgrade = new ArrayList<>();
    DistributedLock.Work<Boolean, RuntimeException> work =
        writing -> {
          route.cut();
          b.readWriteLock(name)
              .write()
              .acquireAsync(PATIENCE)
              .thenApply(Locks::tokenOf)
              .thenRun(route::heal);
          return downgrade.add(catchThrowable(() -> lock.read().acquire(PATIENCE)));
        };

    assertThatThrownBy(() -> lock.write().withLock(PATIENCE, work))
        .isInstanceOf(LeaseLostException.class);
    assertThat(downgrade).singleElement().isInstanceOf(LeaseLostException.class);
  }

  @KindScenario(Kind.MULTI_LOCK)
  protected void aMultiLockEndsOnTimeThoughTheStoreGoesSilentBetweenItsNames(
      LockService b, Route route, @Routed LockService a) {
    String[] names = Stream.generate(Locks::newName).limit(1000).toArray(String[]::new);
    DistributedLock all = a.multiLock(names);
    long start = System.nanoTime();
    CompletableFuture<Lease> lease = all.acquireAsync(Duration.ofMillis(600));
    route.blackHole();

    assertThatThrownBy(lease::join).hasCauseInstanceOf(LockUnavailableException.class);
    assertThat(since(start)).isLessThan(Duration.ofMillis(1300));
    route.heal();
    take(b, Collections.min(List.of(names))).close();
  }

  @Nested
  @ParameterizedClass(allowZeroInvocations = true)
  @MethodSource("kinds")
  class AsMutex extends SharedLockContract {
    @Parameter
    @SuppressWarnings("NullAway.Init") // JUnit sets it.
    Kind kind;

    Stream<Kind> kinds() {
      return declaredKinds().filter(Set.of(Kind.READ_WRITE_LOCK, Kind.SEMAPHORE)::contains);
    }

    @Override
    protected Kind kind() {
      return kind;
    }

    @Override
    protected String url() {
      return KindsFaultContract.this.url();
    }
  }

  @Nested
  @Tag("long")
  @ParameterizedClass(allowZeroInvocations = true)
  @MethodSource("kinds")
  class AsMutexUnderFaults extends FaultContract {
    @Parameter
    @SuppressWarnings("NullAway.Init") // JUnit sets it.
    Kind kind;

    Stream<Kind> kinds() {
      return declaredKinds().filter(each -> each != Kind.MUTEX && each != Kind.LATCH);
    }

    @Override
    protected Kind kind() {
      return kind;
    }

    @Override
    protected boolean queuesInOrder() {
      return kind != Kind.MULTI_LOCK;
    }

    @Override
    protected Cluster startCluster() {
      return KindsFaultContract.this.startCluster();
    }

    @Override
    protected String lockUrl(String clusterUrl) {
      return KindsFaultContract.this.lockUrl(clusterUrl);
    }
  }
}
