package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.with;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.KindsFaultContract;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class RedlockKindsTest extends KindsFaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.redlock(3);
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with(clusterUrl, SHORT_TERM_AND_SIT_OUT);
  }
}
