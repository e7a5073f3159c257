package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.contract.FaultContract;
import dev.locktrial.testkit.contract.Scenario;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class ClusterContractTest extends FaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.redisCluster();
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with(clusterUrl, SHORT_TERM_AND_SIT_OUT);
  }

  @Override
  protected void assertNothingLeftWaiting() {
    Leftovers.assertNone(cluster(), PATIENCE);
  }

  /** Each shard sits out by itself, so one granted lock does not show that all are ready. */
  @BeforeAll
  void awaitEveryShard() {
    try (LockService locks = service()) {
      IntStream.range(0, 16).forEach(shard -> take(locks, "" + (char) ('a' + shard)).close());
    }
  }

  @Scenario
  void locksAreSpreadOverEveryMaster() {
    try (LockService locks = service()) {
      List<Lease> held = IntStream.range(0, 64).mapToObj(n -> take(locks, "spread-" + n)).toList();
      assertThat(cluster().nodes())
          .allSatisfy(node ->
              assertThat((List<?>) RedisCommand.send(node, "KEYS", "*spread-*")).isNotEmpty());
      held.forEach(Lease::close);
    }
  }
}
