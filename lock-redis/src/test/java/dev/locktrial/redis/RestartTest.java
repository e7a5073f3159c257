package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.isFree;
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
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.Succession;
import org.junit.jupiter.api.Tag;

/** Each protection is also switched off, to show that its test can fail. */
@Tag("servers")
class RestartTest {
  @Scenario
  void withDefaultSettingsAServerThatRestartsEmptyNeverHasTwoHolders() {
    assertThat(restartUnderAHolder("", "")).isEqualTo(Succession.ORDERLY);
  }

  @Scenario
  void aRivalWithAShorterTermStillSitsOutTheHoldersTerm() {
    assertThat(restartUnderAHolder("", "lease=1s")).isEqualTo(Succession.ORDERLY);
  }

  @Scenario
  void withoutTheSitOutItHasTwoHolders() {
    assertThat(restartUnderAHolder("sitOut=0s", "sitOut=0s")).isEqualTo(new Succession(true, true));
  }

  @Scenario
  void aBareRedlockQuorumSurvivesTheRestartOfOneNode() {
    assertThat(restartOneOfABareQuorum("lease=4s&sitOut=4s")).isEqualTo(Succession.ORDERLY);
  }

  @Scenario
  void withoutTheSitOutABareRedlockQuorumHasTwoHolders() {
    assertThat(restartOneOfABareQuorum("sitOut=0s").twoHolders()).isTrue();
  }

  @Scenario
  void aServerThatSitsOutIsUnavailableAndNamesTheOptOut() {
    try (Cluster redis = Clusters.redis();
        LockService locks = ready(with(redis.url(), SHORT_TERM_AND_SIT_OUT))) {
      restart(redis.primary());
      assertThatThrownBy(() -> isFree(locks, "phone"))
          .isInstanceOf(LockUnavailableException.class)
          .hasMessageContainingAll("may have forgotten live grants", "sitOut=0s");
    }
  }

  @Scenario
  void aLeaseLongerThanTheSitOutIsRefused() {
    try (Cluster redis = Clusters.redis()) {
      assertThatThrownBy(() -> LockService.connect(with(redis.url(), "lease=30s")))
          .hasMessageContainingAll("longer than the sit-out", "sitOut=30000ms");
    }
  }

  private static Succession restartUnderAHolder(String holderOptions, String rivalOptions) {
    try (Cluster redis = Clusters.redis();
        Route route = redis.openRoute();
        LockService holder = ready(with(route.url(), holderOptions))) {
      Lease lease = take(holder, "phone");
      route.cut();
      restart(redis.primary());
      return Succession.of(lease, "phone", with(redis.url(), rivalOptions));
    }
  }

  private static Succession restartOneOfABareQuorum(String options) {
    try (Cluster redlock = Clusters.redlock(3);
        Route route = redlock.openRoute()) {
      route.to(redlock.nodes().get(2)).cut();
      try (LockService holder = ready(with(route.url(), options))) {
        Lease lease = take(holder, "phone");
        route.cut();
        restart(redlock.nodes().get(1));
        return Succession.of(lease, "phone", with(redlock.url(), options));
      }
    }
  }

  private static void restart(Node node) {
    node.kill();
    node.start();
  }
}
