package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the contract's check for leftovers can fail on each topology. */
@Tag("servers")
class LeftoversTest {
  static Stream<Named<Supplier<Cluster>>> topologies() {
    return Stream.of(
        Named.of("RedLock", () -> Clusters.redlock(3)),
        Named.of("Sentinel", Clusters::redisSentinel),
        Named.of("Cluster", Clusters::redisCluster));
  }

  @ParameterizedTest
  @MethodSource("topologies")
  void aClaimIsFoundForAsLongAsItIsStored(Supplier<Cluster> start) {
    try (Cluster cluster = start.get();
        LockService a = ready(with(cluster.url(), "sitOut=0s"));
        LockService b = ready(with(cluster.url(), "sitOut=0s"))) {
      Lease held = take(a, "phone");
      Future<Lease> waiter = queue(b, "phone");

      assertThatThrownBy(() -> Leftovers.assertNone(cluster, Duration.ofSeconds(1)))
          .hasMessageContaining("lock:phone");

      held.close();
      result(waiter).close();
      Leftovers.assertNone(cluster, PATIENCE);
    }
  }
}
