package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.tokenOf;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.zookeeper.Operator.withNoSitOut;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.curator.framework.CuratorFramework;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** What becomes of nodes and leases when a client loses its server. */
@Tag("servers")
class SessionTest {
  /** So long that a node which disappears was deleted, and did not go with its session. */
  private static final String LASTING = "lease=5m";

  private static Cluster server;
  private static CuratorFramework operator;

  @BeforeAll
  static void start() {
    server = Clusters.zooKeeperStandalone();
    operator = Operator.curator(server.url());
  }

  @AfterAll
  static void stop() {
    operator.close();
    server.close();
  }

  @Scenario
  void aPartitionWellWithinTheTermKeepsTheLease() {
    try (Route route = server.openRoute();
        LockService locks = ready(withNoSitOut(with(route.url(), "lease=5s")));
        Lease lease = take(locks, newName())) {
      route.blackHole();
      assertValidThroughout(lease, Duration.ofMillis(1200));
      route.heal();

      assertValidThroughout(lease, Duration.ofSeconds(5));
    }
  }

  @Scenario
  void aGrantOfAnExpiredSessionIsLostAndItsWaiterQueuesAgainInTheNext() throws Exception {
    try (Route route = server.openRoute();
        LockService cutOff = ready(withNoSitOut(with(route.url(), "lease=2s")));
        LockService other = ready(withNoSitOut(server.url()))) {
      String held = newName();
      String awaited = newName();
      Lease stale = take(cutOff, held);
      Lease blocker = take(other, awaited);
      CompletableFuture<Lease> waiter = queue(cutOff, awaited);
      long session = owner(held);

      route.blackHole();
      eventually().until(() -> Operator.queue(operator, held).isEmpty());
      assertThat(stale.isValid()).isFalse();
      route.heal();
      blocker.close();

      try (Lease next = result(waiter)) {
        assertThat(owner(awaited)).isNotEqualTo(session);
        assertThat(next.fencingToken()).isGreaterThan(blocker.fencingToken());
        assertThat(Operator.queue(operator, held)).isEmpty();
        assertThatThrownBy(stale::close).isInstanceOf(LeaseLostException.class);
      }
    }
  }

  @Scenario
  void aReleaseIsRetriedAfterTheEngineHasGivenUpWhileTheSessionLives() throws Exception {
    try (Route route = server.openRoute();
        LockService locks = ready(withNoSitOut(with(route.url(), "lease=8s")))) {
      String name = newName();
      Lease lease = take(locks, name);
      long session = owner(name);
      Duration term = Heartbeat.term(Duration.ofSeconds(8));

      route.cut();
      long start = System.nanoTime();
      lease.close();
      eventually().until(() -> since(start).compareTo(term.plusMillis(300)) > 0);
      assertThat(Operator.queue(operator, name)).hasSize(1);
      route.heal();

      eventually().until(() -> Operator.queue(operator, name).isEmpty());
      try (Lease again = take(locks, name)) {
        assertThat(owner(name)).isEqualTo(session);
        assertThat(again.isValid()).isTrue();
      }
    }
  }

  @Scenario
  void aCreateWhoseReplyWasLostIsReplacedByOneNode() throws Exception {
    try (Route route = server.openRoute();
        LockService locks = ready(withNoSitOut(with(route.url(), LASTING)))) {
      String name = newName();
      long earlierToken = tokenOf(take(locks, name));
      route.holdReplies();
      CompletableFuture<Lease> acquire = locks.mutex(name).acquireAsync(PATIENCE);
      List<String> created = awaitQueueOf(1, name);
      route.cut();
      route.heal();

      try (Lease lease = result(acquire)) {
        assertThat(Operator.queue(operator, name)).hasSize(1).doesNotContainAnyElementsOf(created);
        assertThat(lease.fencingToken()).isGreaterThan(earlierToken);
      }
      assertThat(Operator.queue(operator, name)).isEmpty();
    }
  }

  @Scenario
  void aCreateWhoseReplyWasLostIsDeletedIfNobodyWaitsAnyMore() throws Exception {
    try (Route route = server.openRoute();
        LockService locks = ready(withNoSitOut(with(route.url(), LASTING)))) {
      String name = newName();
      take(locks, name).close();
      route.holdReplies();
      assertThatThrownBy(() -> locks.mutex(name).tryAcquire(Duration.ZERO))
          .isInstanceOf(LockUnavailableException.class);
      awaitQueueOf(1, name);
      route.cut();
      route.heal();

      assertThat(awaitQueueOf(0, name)).isEmpty();
    }
  }

  @Scenario
  void aDeleteWhoseReplyWasLostIsNoLossAndSparesTheSuccessor() throws Exception {
    try (Route route = server.openRoute();
        LockService locks = ready(withNoSitOut(with(route.url(), "lease=10s")));
        LockService other = ready(withNoSitOut(server.url()))) {
      String name = newName();
      Lease lease = take(locks, name);
      CompletableFuture<Lease> next = queue(other, name);
      route.holdReplies();
      Future<Boolean> closed =
          inBackground(() -> {
            lease.close();
            return true;
          });

      try (Lease successor = result(next)) {
        route.cut();
        route.heal();
        assertThat(result(closed)).isTrue();
        take(locks, newName()).close();
        assertThat(isFree(locks, name)).isFalse();
        assertThat(successor.isValid()).isTrue();
      }
      assertThat(Operator.queue(operator, name)).isEmpty();
    }
  }

  @Scenario
  void validityFollowsTheTimeoutThatTheServerGrantsAndNotTheOneAskedFor() {
    ServerOptions capped = ServerOptions.defaults().withSetting("maxSessionTimeout", "2000");
    try (Cluster strict = Clusters.zooKeeperStandalone(capped);
        Route route = strict.openRoute();
        LockService cutOff = ready(withNoSitOut(with(route.url(), LASTING)));
        LockService other = ready(withNoSitOut(strict.url()))) {
      String name = newName();
      Lease stale = take(cutOff, name);
      route.blackHole();

      try (Lease successor = take(other, name)) {
        assertThat(stale.isValid()).isFalse();
        assertThat(successor.isValid()).isTrue();
      }
      route.heal();
    }
  }

  private static List<String> awaitQueueOf(int size, String name) {
    return eventually().until(() -> Operator.queue(operator, name), nodes -> nodes.size() == size);
  }

  private static long owner(String name) throws Exception {
    String node = Operator.queue(operator, name).get(0);
    return operator.checkExists().forPath(node).getEphemeralOwner();
  }
}
