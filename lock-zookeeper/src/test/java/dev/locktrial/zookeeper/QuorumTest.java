package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.TERM;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.zookeeper.Operator.withNoSitOut;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.utils.ZKPaths;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What becomes of leases when the servers lose each other. */
@Tag("servers")
class QuorumTest {
  private static final String EXPIRED = "zk_stale_sessions_expired";

  private static Cluster ensemble;

  @BeforeAll
  static void start() {
    // A follower then serves for 10 s without its leader, as it does with ZooKeeper's sample file.
    ensemble = Clusters.zooKeeper(ServerOptions.defaults().withSetting("syncLimit", "40"));
  }

  @AfterEach
  void heal() {
    ensemble.heal();
  }

  @AfterAll
  static void stop() {
    ensemble.close();
  }

  @Test
  void aLeaseOutlivesALeaderElectionAndTokensRiseAcrossIt() {
    try (LockService holder = ready(withNoSitOut(ensemble.url()));
        LockService other = ready(withNoSitOut(ensemble.url()))) {
      String name = newName();
      Lease before = take(holder, name);
      CompletableFuture<Lease> queuedBefore = queue(other, name);

      ensemble.failOver();

      assertValidThroughout(before, Heartbeat.term(StoreContext.DEFAULT_TERM));
      assertThat(queuedBefore).isNotDone();
      before.close();
      Lease next = result(queuedBefore);
      next.close();
      try (Lease after = take(holder, name)) {
        assertThat(List.of(before.fencingToken(), next.fencingToken(), after.fencingToken()))
            .isSorted()
            .doesNotHaveDuplicates();
      }
    }
  }

  @Test
  void aHolderOnADeposedLeaderIsInvalidBeforeTheNewOneGrants() {
    try (LockService holder = ready(withNoSitOut(with(urlOf(ensemble.primary()), "lease=2s")));
        LockService other = ready(withNoSitOut(with(ensemble.url(), "lease=10s")))) {
      String name = newName();
      Lease stale = take(holder, name);
      CompletableFuture<Lease> next = queue(other, name);
      CompletableFuture<Boolean> overlapped = next.thenApply(lease -> stale.isValid());

      ensemble.splitBrain();

      assertThat(result(overlapped)).isFalse();
      assertThat(result(next).fencingToken()).isGreaterThan(stale.fencingToken());
    }
  }

  @Test
  void aHolderOnACutOffFollowerIsInvalidBeforeTheLeaderExpiresIt() {
    Node leader = ensemble.primary();
    try (LockService holder = ready(withNoSitOut(with(urlOf(follower()), "lease=2s")));
        LockService other = ready(withNoSitOut(urlOf(leader)))) {
      String name = newName();
      Lease stale = take(holder, name);
      CompletableFuture<Lease> next = queue(other, name);
      assertValidThroughout(stale, TERM);

      cutFollowersOffUntilASessionExpires(leader);
      assertThat(stale.isValid()).isFalse();
      ensemble.replication().heal();

      assertThat(result(next).fencingToken()).isGreaterThan(stale.fencingToken());
    }
  }

  /** The control for the test above: trusting the connection, or a read, gives two holders. */
  @Test
  void aStockCuratorHolderOnACutOffFollowerSeesNothingWrong() throws Exception {
    Node leader = ensemble.primary();
    try (Route route = ensemble.openRoute()) {
      ensemble.nodes().stream()
          .filter(node -> !node.equals(follower()))
          .forEach(node -> route.to(node).cut());
      try (CuratorFramework stock = Operator.curator(route.url(), TERM);
          LockService other = ready(withNoSitOut(urlOf(leader)))) {
        assertThat(stock.blockUntilConnected(30, TimeUnit.SECONDS)).isTrue();
        String name = newName();
        InterProcessMutex mutex = new InterProcessMutex(stock, Operator.path(name));
        mutex.acquire();
        CompletableFuture<Lease> next = queue(other, name);
        String own = Operator.path(name) + "/" + nodeOf(mutex);

        cutFollowersOffUntilASessionExpires(leader);
        assertThat(stock.checkExists().forPath(own)).isNotNull();
        // The kit mends all followers at once, so the news is kept from the client in their place.
        route.to(follower()).blackHole();
        ensemble.replication().heal();

        assertThat(result(next).isValid()).isTrue();
        assertThat(stock.getZookeeperClient().isConnected()).isTrue();
        assertThat(mutex.isOwnedByCurrentThread()).isTrue();
        route.heal();
      }
    }
  }

  private static String nodeOf(InterProcessMutex holder) throws Exception {
    return ZKPaths.getNodeFromPath(holder.getParticipantNodes().iterator().next());
  }

  private static void cutFollowersOffUntilASessionExpires(Node leader) {
    long before = Operator.metric(leader, EXPIRED);
    ensemble.replication().blackHole();
    eventually().until(() -> Operator.metric(leader, EXPIRED) > before);
  }

  private static Node follower() {
    Node leader = ensemble.primary();
    return ensemble.nodes().stream().filter(node -> !node.equals(leader)).findFirst().orElseThrow();
  }

  private static String urlOf(Node server) {
    return "zookeeper://" + server.address();
  }
}
