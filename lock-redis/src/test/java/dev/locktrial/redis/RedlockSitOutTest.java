package dev.locktrial.redis;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.SitOutContract;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class RedlockSitOutTest extends SitOutContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.redlock(3);
  }
}
