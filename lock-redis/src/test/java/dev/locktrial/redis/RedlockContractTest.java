package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.with;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.FaultContract;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class RedlockContractTest extends FaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.redlock(5);
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with(clusterUrl, SHORT_TERM_AND_SIT_OUT);
  }

  @Override
  protected void assertNothingLeftWaiting() {
    Leftovers.assertNone(cluster(), PATIENCE);
  }
}
