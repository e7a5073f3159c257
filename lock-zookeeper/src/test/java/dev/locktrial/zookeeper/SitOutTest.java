package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.TERM;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.Scenario;
import java.time.Duration;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.ZKUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** Who sits out, and for how long. */
@Tag("servers")
class SitOutTest {
  private static Cluster server;
  private static CuratorFramework operator;

  private final String root = "/" + newName();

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
  void connectWaitsOutTheSitOutOfANewRootOnly() {
    long start = System.nanoTime();
    try (LockService first = connect(SHORT_TERM_AND_SIT_OUT)) {
      assertThat(since(start)).isGreaterThan(TERM.minusMillis(10));
      assertThat(isFree(first, "name")).isTrue();
    }

    start = System.nanoTime();
    try (LockService second = connect(SHORT_TERM_AND_SIT_OUT)) {
      assertThat(since(start)).isLessThan(TERM);
      assertThat(isFree(second, "name")).isTrue();
    }
  }

  @Scenario
  void aSitOutThatWasSetIsRefusedWhileALongerLeaseIsInUse() throws Exception {
    createRootOfFormat1();
    try (LockService longer = connect("lease=5m");
        LockService unset = connect("lease=2s")) {
      assertThatThrownBy(() -> connect(SHORT_TERM_AND_SIT_OUT))
          .isInstanceOf(LockUnavailableException.class)
          .hasMessageContaining("sitOut=300000ms");
      assertThat(isFree(longer, "name") && isFree(unset, "name")).isTrue();
    }

    connect(SHORT_TERM_AND_SIT_OUT).close();
  }

  @Scenario
  void aRunningServiceSitsOutForTheLongestLeaseThatItHasSeen() throws Exception {
    createRootOfFormat1();
    try (LockService running = connect(SHORT_TERM_AND_SIT_OUT);
        LockService longer = connect("lease=5m&sitOut=0s")) {
      Lease held = take(longer, "name");
      // The running service reads the leases four times in each term.
      assertValidThroughout(held, TERM);

      deleteRoot();

      assertThatThrownBy(() -> running.mutex("name").tryAcquire(Duration.ZERO))
          .isInstanceOf(LockUnavailableException.class)
          .hasMessageFindingMatch("another \\d{6} ms");
      assertThatThrownBy(held::close).isInstanceOf(LeaseLostException.class);
    }
  }

  @Scenario
  void anIdleServiceRecordsItsLeaseAgainOnceTheRootHasBeenDeleted() throws Exception {
    try (LockService idle = connect("lease=2s&sitOut=0s")) {
      deleteRoot();

      eventually()
          .ignoreExceptions()
          .until(() -> operator.getChildren().forPath(root + "/@format").size() == 1);
      assertThat(isFree(idle, "name")).isTrue();
    }
  }

  @Scenario
  void aRootThatAnEarlierReleaseCreatedAnewIsSatOut() throws Exception {
    createRootOfFormat1();
    try (LockService running = connect("lease=5m")) {
      deleteRoot();
      createRootOfFormat1();

      assertThatThrownBy(() -> running.mutex("name").tryAcquire(Duration.ZERO))
          .isInstanceOf(LockUnavailableException.class)
          .hasMessageContaining("sitOut=0s");
    }
  }

  private LockService connect(String options) {
    return LockService.connect(with(server.url() + root, options));
  }

  private void createRootOfFormat1() throws Exception {
    operator.create().creatingParentsIfNeeded().forPath(root + "/@format", "1".getBytes(UTF_8));
  }

  private void deleteRoot() throws Exception {
    assertThat(ZKUtil.deleteRecursive(operator.getZookeeperClient().getZooKeeper(), root, 1000))
        .isTrue();
  }
}
