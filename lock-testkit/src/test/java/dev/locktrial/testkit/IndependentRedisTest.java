package dev.locktrial.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class IndependentRedisTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestartKeepsDataOnlyWithPersistence(boolean persistent) {
    ServerOptions defaults = ServerOptions.defaults();
    try (Cluster cluster = Clusters.redis(persistent ? defaults.withPersistence() : defaults)) {
      Node node = cluster.primary();
      RedisCommand.send(node, "SET", "phone", "é");

      node.kill();
      assertThat(node.isRunning()).isFalse();
      node.start();

      assertThat(cluster.url()).isEqualTo("redis://" + node.address());
      assertThat(RedisCommand.send(node, "GET", "phone")).isEqualTo(persistent ? "é" : null);
    }
  }

  @Test
  void aRedlockFailoverKillsTheFirstLiveNode() {
    try (Cluster cluster = Clusters.redlock(5)) {
      assertThat(List.of(cluster.failOver(), cluster.failOver()))
          .isEqualTo(cluster.nodes().subList(0, 2));
      cluster.nodes().get(2).pause();

      cluster.heal();

      assertThat(cluster.nodes())
          .extracting(node -> RedisCommand.text(node, "PING"))
          .hasSize(5)
          .containsOnly("PONG");
    }
  }

  @Test
  void aServerThatCannotStartIsReportedWithItsLog() {
    assertThatThrownBy(
            () -> Clusters.redis(ServerOptions.defaults().withSetting("no-such-setting", "1")))
        .hasMessageContainingAll("ended while starting", "no-such-setting");
  }

  @Test
  void aClosedClusterStartsNothing() {
    Cluster cluster = Clusters.redis();
    Node node = cluster.primary();
    cluster.close();
    cluster.close();

    assertThat(node.isRunning()).isFalse();
    assertThatThrownBy(node::start).hasMessageContaining("closed");
    assertThatThrownBy(cluster::openRoute).hasMessageContaining("closed");
  }
}
