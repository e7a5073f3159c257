package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.Succession;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Each protection is also switched off, to show that its test can fail. */
@Tag("servers")
class FailoverTest {
  @Scenario
  void withDefaultSettingsAMasterCutOffFromItsReplicasGrantsNothingAndFailsOverInOrder() {
    try (Cluster group = Clusters.redisSentinel();
        Route route = group.openRoute();
        LockService holder = ready(route.url())) {
      Lease lease = take(holder, "phone");
      group.replication().blackHole();
      assertThatThrownBy(() -> holder.mutex("tablet").acquire(Duration.ofSeconds(3)))
          .isInstanceOf(LockUnavailableException.class)
          .hasMessageContainingAll("majority", "replicas=0");
      route.cut();
      group.failOver();
      assertThat(Succession.of(lease, "phone", group.url())).isEqualTo(Succession.ORDERLY);
    }
  }

  @Scenario
  void theSitOutCoversAGrantThatNoReplicaReceived() {
    assertThat(loseAGrantInAFailover("replicas=0&lease=6s&sitOut=6s"))
        .isEqualTo(Succession.ORDERLY);
  }

  @Scenario
  void withoutTheSitOutSuchAGrantHasTwoHolders() {
    assertThat(loseAGrantInAFailover("replicas=0&sitOut=0s&lease=60s").twoHolders()).isTrue();
  }

  @Scenario
  void anOldMasterThatStillAnswersCannotKeepALeaseAlive() {
    assertThat(splitBrain(SHORT_TERM_AND_SIT_OUT)).isEqualTo(Succession.ORDERLY);
  }

  @Scenario
  void withoutTheReplicaMajorityItCan() {
    assertThat(splitBrain("replicas=0&lease=4s&sitOut=4s").twoHolders()).isTrue();
  }

  @Scenario
  void aServiceFollowsASentinelFailover() {
    try (Cluster group = Clusters.redisSentinel()) {
      assertTokensRiseAcrossAFailover(group, with(group.url(), SHORT_TERM_AND_SIT_OUT));
    }
  }

  @Scenario
  void aServiceFollowsAClusterFailover() {
    try (Cluster cluster = Clusters.redisCluster()) {
      assertTokensRiseAcrossAFailover(cluster, with(cluster.url(), SHORT_TERM_AND_SIT_OUT));
    }
  }

  @Scenario
  void aRedissonServiceFollowsAClusterFailover() {
    try (Cluster cluster = Clusters.redisCluster()) {
      assertTokensRiseAcrossAFailover(cluster, with("redisson:" + cluster.url(), "lease=2s"));
    }
  }

  /** Sixteen one-letter names, which fall in every shard of a Cluster. */
  private static void assertTokensRiseAcrossAFailover(Cluster cluster, String url) {
    List<String> names = "abcdefghijklmnop".chars().mapToObj(Character::toString).toList();
    try (LockService locks = LockService.connect(url)) {
      List<Long> before = names.stream().map(name -> token(locks, name)).toList();
      cluster.failOver();
      for (int i = 0; i < names.size(); i++) {
        assertThat(token(locks, names.get(i))).isGreaterThan(before.get(i));
      }
    }
  }

  private static long token(LockService locks, String name) {
    return locks.mutex(name).withLock(PATIENCE, Lease::fencingToken);
  }

  private static Succession loseAGrantInAFailover(String options) {
    try (Cluster group = Clusters.redisSentinel();
        Route route = group.openRoute();
        LockService holder = ready(with(route.url(), options))) {
      group.replication().blackHole();
      Lease lease = take(holder, "phone");
      route.cut();
      group.failOver();
      return Succession.of(lease, "phone", with(group.url(), options));
    }
  }

  private static Succession splitBrain(String options) {
    try (Cluster group = Clusters.redisSentinel();
        Route route = group.openRoute();
        LockService holder = ready(with(route.url(), options))) {
      Lease lease = take(holder, "phone");
      // A sentinel that is in the middle of the failover would lead the holder away.
      route.toSentinels().cut();
      group.splitBrain();
      return Succession.of(lease, "phone", with(group.url(), options));
    }
  }
}
