package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.contract.Scenario;
import java.time.Duration;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class RedlockQuorumTest {
  @Scenario
  void aTokenFromOneNodeThatRunsAheadIsWrittenBackToTheQuorum() {
    try (Cluster redlock = Clusters.redlock(3);
        Route first = redlock.openRoute();
        Route second = redlock.openRoute()) {
      first.to(redlock.nodes().get(2)).cut();
      second.to(redlock.nodes().get(0)).cut();
      try (LockService a = ready(with(first.url(), "sitOut=0s"));
          LockService b = ready(with(second.url(), "sitOut=0s"))) {
        RedisCommand.send(
            redlock.nodes().get(0), "HINCRBY", "locktrial:state", "sequence", "1000000000000");
        long high = a.mutex("phone").withLock(PATIENCE, Lease::fencingToken);
        long next = b.mutex("phone").withLock(PATIENCE, Lease::fencingToken);
        assertThat(next).isGreaterThan(high);
      }
    }
  }

  @Scenario
  void aSilentMinorityDoesNotSlowAnAcquire() {
    try (Cluster redlock = Clusters.redlock(5);
        Route route = redlock.openRoute();
        LockService locks = ready(with(route.url(), "sitOut=0s"))) {
      route.to(redlock.nodes().get(0)).blackHole();
      route.to(redlock.nodes().get(1)).blackHole();
      long start = System.nanoTime();
      for (int i = 0; i < 10; i++) {
        assertThat(isFree(locks, "phone")).isTrue();
      }
      // Waiting even once for a silent node would take its time-out of two seconds.
      assertThat(since(start)).isLessThan(Duration.ofSeconds(2));
    }
  }

  @Scenario
  void grantsThatFindNoQuorumAreGivenBackEvenIfTheyArriveLate() {
    try (Cluster redlock = Clusters.redlock(5);
        Route bare = redlock.openRoute();
        Route slow = redlock.openRoute()) {
      Node late = redlock.nodes().get(4);
      bare.to(redlock.nodes().get(3)).cut();
      bare.to(late).cut();
      try (LockService holder = ready(with(bare.url(), "sitOut=0s"));
          LockService rival = ready(with(slow.url(), "sitOut=0s"))) {
        Lease held = take(holder, "phone");
        slow.to(late).holdReplies();
        assertThat(queue(rival, "phone")).isNotDone();
        slow.to(late).heal();
        for (Node node : redlock.nodes().subList(3, 5)) {
          eventually()
              .atMost(Duration.ofSeconds(5))
              .until(
                  () -> RedisCommand.text(node, "GET", "locktrial:lock:phone").contains(" x 0 "));
        }
        assertThat(held.isValid()).isTrue();
      }
    }
  }

  @Scenario
  void withoutAMajorityTheLockIsUnavailableAndNotBusy() {
    try (Cluster redlock = Clusters.redlock(3);
        LockService locks = ready(with(redlock.url(), "sitOut=0s"))) {
      redlock.nodes().subList(0, 2).forEach(Node::kill);
      assertThatThrownBy(() -> isFree(locks, "phone"))
          .isInstanceOf(LockUnavailableException.class)
          .hasMessageContaining("no quorum");
      assertRefused(redlock.url()).contains("a majority of the nodes", "Connection refused");
    }
  }

  @Scenario
  void oneServerUnderTwoAddressesIsRefused() {
    try (Cluster redlock = Clusters.redlock(3)) {
      assertRefused(redlock.url() + ",localhost:" + redlock.nodes().get(0).address().port())
          .contains("same server");
    }
  }
}
