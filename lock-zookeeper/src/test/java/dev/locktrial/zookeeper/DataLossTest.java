package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.TERM;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.tokenOf;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Backup;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.Succession;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.ZKUtil;
import org.junit.jupiter.api.Tag;

/** The ensemble is replaced or restored, or its root is deleted. */
@Tag("servers")
class DataLossTest {
  private static final String NO_SIT_OUT = "lease=2s&sitOut=0s";

  @Scenario
  void aReplacementGrantsNothingUntilOldLeasesHaveEndedAndTokensStillRise() {
    try (Cluster old = Clusters.zooKeeperStandalone();
        Cluster replacement = Clusters.zooKeeperStandalone();
        Route route = old.openRoute();
        LockService running = LockService.connect(with(route.url(), SHORT_TERM_AND_SIT_OUT))) {
      String name = newName();
      Lease stale = take(running, name);

      old.moveRoutesTo(replacement);

      long newcomersToken;
      try (LockService newcomer = LockService.connect(with(route.url(), SHORT_TERM_AND_SIT_OUT));
          Lease next = take(newcomer, name)) {
        assertThat(stale.isValid()).isFalse();
        newcomersToken = next.fencingToken();
      }
      assertThat(newcomersToken).isGreaterThan(stale.fencingToken());
      assertThat(result(running.mutex(name).acquireAsync(PATIENCE)).fencingToken())
          .isGreaterThan(newcomersToken);
    }
  }

  @Scenario
  void aHolderWhoseConnectionStillReachesTheOldEnsembleFollowsTheAddress() {
    followsTheAddress(ServerOptions.defaults(), cluster -> SHORT_TERM_AND_SIT_OUT);
  }

  @Scenario
  void aHolderWithDigestCredentialsFollowsTheAddressToo() {
    followsTheAddress(
        ServerOptions.defaults(),
        cluster -> SHORT_TERM_AND_SIT_OUT + "&user=shop&password=secret&auth=digest");
  }

  @Scenario
  void aHolderWithSaslAndTlsFollowsTheAddressToo() {
    followsTheAddress(
        ServerOptions.defaults().withPassword("secret").withTls(),
        cluster ->
            SHORT_TERM_AND_SIT_OUT
                + "&user=locktrial&password=secret&tls=true&caFile="
                + cluster.caFile());
  }

  @Scenario
  void aServiceThatIsMovedToAnEnsembleThatWasUsedBeforeSitsOut() {
    String options = "lease=4s&sitOut=4s";
    try (Cluster old = Clusters.zooKeeperStandalone();
        Cluster replacement = Clusters.zooKeeperStandalone();
        Route route = old.openRoute()) {
      // Its zxid is ahead, so it tells the rival at once that its session is unknown.
      tokenAfter(50, with(replacement.url(), NO_SIT_OUT));
      try (LockService rival = LockService.connect(with(route.url(), options));
          Route holderRoute = old.openRoute();
          LockService holder = LockService.connect(with(holderRoute.url(), options))) {
        String name = newName();
        Lease lease = take(holder, name);
        holderRoute.cut();
        old.moveRoutesTo(replacement);

        assertThat(Succession.of(lease, name, rival)).isEqualTo(Succession.ORDERLY);
      }
    }
  }

  @Scenario
  void runningServicesSitOutOnceTheRootHasBeenDeleted() throws Exception {
    try (Cluster server = Clusters.zooKeeperStandalone();
        CuratorFramework operator = Operator.curator(server.url());
        LockService holder = LockService.connect(with(server.url(), SHORT_TERM_AND_SIT_OUT));
        LockService other = LockService.connect(with(server.url(), SHORT_TERM_AND_SIT_OUT))) {
      String name = newName();
      Lease stale = take(holder, name);
      CompletableFuture<Boolean> overlap = queue(other, name).thenApply(next -> stale.isValid());

      ZKUtil.deleteRecursive(operator.getZookeeperClient().getZooKeeper(), "/locktrial", 1000);

      assertThat(result(overlap)).isFalse();
    }
  }

  @Scenario
  void tokensRiseAfterAStandaloneServerIsRestored() {
    try (Cluster server = Clusters.zooKeeperStandalone()) {
      String url = with(server.url(), NO_SIT_OUT);
      tokenAfter(1, url);
      Backup backup = server.backUp();
      long before = tokenAfter(50, url);

      backup.restore();

      assertThat(tokenAfter(1, url)).isGreaterThan(before);
    }
  }

  @Scenario
  void anEnsembleThatIsRestoredKeepsNoReleasedLockAndRepeatsNoToken() {
    try (Cluster ensemble = Clusters.zooKeeper();
        LockService locks = LockService.connect(with(ensemble.url(), "lease=5m&sitOut=0s"))) {
      String name = newName();
      Lease released = take(locks, name);
      Backup backup = ensemble.backUp();
      released.close();

      // The session is in the backup, so it goes on, and its node is back.
      backup.restore();
      take(locks, name).close();
      String url = with(ensemble.url(), NO_SIT_OUT);
      long before = tokenAfter(50, url);
      // The ensemble now begins the same epoch again, and so repeats its zxids.
      backup.restore();

      assertThat(tokenAfter(1, url)).isGreaterThan(before);
    }
  }

  private static void followsTheAddress(ServerOptions servers, Function<Cluster, String> options) {
    try (Cluster old = Clusters.zooKeeperStandalone(servers);
        Cluster replacement = Clusters.zooKeeperStandalone(servers);
        FaultProxy address = FaultProxy.to(old.primary().address())) {
      String url = with("zookeeper://" + address.address(), options.apply(old));
      try (LockService holder = LockService.connect(url)) {
        String name = newName();
        Lease lease = take(holder, name);
        assertValidThroughout(lease, TERM);
        address.sendNewConnectionsTo(replacement.primary().address());

        assertThat(Succession.of(lease, name, url)).isEqualTo(Succession.ORDERLY);
        assertThat(tokenOf(take(holder, name))).isGreaterThan(lease.fencingToken());
      }
    }
  }

  /** The last token of so many grants to a new service. */
  private static long tokenAfter(int grants, String url) {
    try (LockService locks = LockService.connect(url)) {
      long token = 0;
      for (int i = 0; i < grants; i++) {
        token = tokenOf(take(locks, "counted"));
      }
      return token;
    }
  }
}
