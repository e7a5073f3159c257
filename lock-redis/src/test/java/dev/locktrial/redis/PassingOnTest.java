package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.contract.Scenario;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A release passes the lock straight to a waiter only where that waiter could have won it. */
class PassingOnTest {
  @Scenario
  void aMasterWhoseReplicasCannotConfirmPassesNothingOn() {
    try (Cluster group = Clusters.redisSentinel()) {
      assertNotPassedOn(group, () -> group.replication().blackHole());
    }
  }

  @Scenario
  void aServerThatSitsOutPassesNothingOn() {
    try (Cluster redis = Clusters.redis()) {
      assertNotPassedOn(
          redis,
          () -> RedisCommand.send(redis.primary(), "HSET", "locktrial:state", "epoch", "old"));
    }
  }

  private static void assertNotPassedOn(Cluster cluster, Runnable fault) {
    String url = with(cluster.url(), "lease=4s&sitOut=4s");
    try (LockService holder = ready(url);
        LockService waiter = ready(url)) {
      Lease held = take(holder, "phone");
      CompletableFuture<Lease> next = queue(waiter, "phone");
      // Long enough for the waiter to have asked again with its subscription in place.
      assertValidThroughout(held, Duration.ofMillis(600));

      fault.run();
      held.close();

      eventually().failFast(next::isDone).during(Duration.ofSeconds(1)).until(() -> true);
      cluster.replication().heal();
      assertThat(result(next).fencingToken()).isGreaterThan(held.fencingToken());
    }
  }
}
