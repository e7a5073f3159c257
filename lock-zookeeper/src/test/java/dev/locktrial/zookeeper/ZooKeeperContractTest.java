package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.contract.FaultContract;
import dev.locktrial.testkit.contract.Locks;
import org.apache.curator.framework.CuratorFramework;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class ZooKeeperContractTest extends FaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.zooKeeper();
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return Locks.with(clusterUrl, "lease=2s&sitOut=0s");
  }

  @Override
  protected void assertNothingLeftWaiting() {
    try (CuratorFramework operator = Operator.curator(cluster().url())) {
      for (Node server : cluster().nodes()) {
        eventually()
            .untilAsserted(() -> {
              assertThat(Operator.metric(server, "zk_watch_count")).isZero();
              assertThat(Operator.metric(server, "zk_ephemerals_count"))
                  .isEqualTo(operator.getChildren().forPath("/locktrial/@format").size());
            });
      }
    }
  }
}
