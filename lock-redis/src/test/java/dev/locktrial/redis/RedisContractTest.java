package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.contract.FaultContract;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class RedisContractTest extends FaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.redis();
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with(clusterUrl, SHORT_TERM_AND_SIT_OUT);
  }

  @Override
  protected void assertNothingLeftWaiting() {
    Node server = cluster().primary();
    // One channel for each open service, however many names it has waited for.
    assertThat((List<?>) RedisCommand.send(server, "PUBSUB", "CHANNELS")).hasSizeLessThan(3);
    eventually().until(() -> RedisCommand.send(server, "DBSIZE").equals(1L));
  }
}
