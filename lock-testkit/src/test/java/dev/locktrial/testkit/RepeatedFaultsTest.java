package dev.locktrial.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
@Tag("servers")
class RepeatedFaultsTest {
  enum Topology {
    SENTINEL,
    REDIS_CLUSTER,
    ZOOKEEPER,
    POSTGRES,
    SYNCHRONOUS_POSTGRES;

    Cluster start() {
      return switch (this) {
        case SENTINEL -> Clusters.redisSentinel();
        case REDIS_CLUSTER -> Clusters.redisCluster();
        case ZOOKEEPER -> Clusters.zooKeeper();
        case POSTGRES -> Clusters.postgresWithStandby();
        case SYNCHRONOUS_POSTGRES ->
            Clusters.postgresWithStandby(ServerOptions.defaults().withSynchronousStandby());
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void aClusterIsWholeAgainAfterEachOfManyFaults(Topology topology) throws InterruptedException {
    Random random = new Random(1);
    try (Cluster cluster = topology.start()) {
      for (int round = 0; round < 24; round++) {
        Node node =
            random.nextBoolean()
                ? cluster.primary()
                : cluster.nodes().get(random.nextInt(cluster.nodes().size()));
        switch (round % 6) {
          case 0 -> cluster.failOver().start();
          case 1 -> node.kill();
          case 2 -> node.pause();
          case 3 -> cluster.splitBrain();
          case 4 -> {
            cluster.replication().blackHole();
            cluster.failOver();
          }
          default -> {
            cluster.replication().cut();
            node.kill();
            node.start();
          }
        }
        // So that healing meets the cluster at any stage of noticing the fault.
        Thread.sleep(random.nextInt(3_000));

        cluster.heal();

        assertThat(cluster.nodes()).allMatch(Node::isRunning).contains(cluster.primary());
      }
    }
  }
}
