package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.with;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.KindsFaultContract;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class ZooKeeperKindsTest extends KindsFaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.zooKeeper();
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with(clusterUrl, "lease=2s&sitOut=0s");
  }
}
