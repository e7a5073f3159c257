package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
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
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.contract.Scenario;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.ZKUtil;

/** The ensemble is replaced or restored, or its root is deleted. */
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
