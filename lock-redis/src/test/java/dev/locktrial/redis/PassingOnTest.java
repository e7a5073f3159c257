package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.contract.Locks;
import dev.locktrial.testkit.contract.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;

/** A release passes the lock straight to a waiter only where that waiter could have won it. */
@Tag("servers")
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

  @Scenario
  void waitersKeepTheirOrderThroughASitOut() {
    try (Cluster redis = Clusters.redis();
        LockService locks = LockService.connect(with(redis.url(), SHORT_TERM_AND_SIT_OUT))) {
      RedisCommand.send(redis.primary(), "FLUSHDB");
      List<CompletableFuture<Long>> tokens = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        tokens.add(locks.fairMutex("phone").acquireAsync(PATIENCE).thenApply(Locks::tokenOf));
        assertThatThrownBy(() -> isFree(locks, "other")).hasMessageContaining("sitOut");
      }

      assertThat(RedisCommand.text(redis.primary(), "GET", "locktrial:lock:phone")).hasLineCount(8);
      assertThat(tokens.stream().map(Locks::result).toList()).isSorted();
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
