package dev.locktrial.testkit;

import static dev.locktrial.testkit.PostgresClusterTest.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.testkit.redis.Sentinel;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

@Tag("servers")
class ReplaceAndRestoreTest {
  @Test
  void aMovedRouteLosesItsConnectionsKeepsItsFaultAndOutlivesItsFirstCluster() {
    try (Cluster replacement = Clusters.redis()) {
      Route route;
      try (Cluster first = Clusters.redis()) {
        route = first.openRoute();
        Route broken = first.openRoute();
        broken.cut();
        try (Jedis client = client(route)) {
          client.set("phone", "first");
          first.moveRoutesTo(replacement);
          assertThatThrownBy(client::ping).isInstanceOf(JedisConnectionException.class);
        }
        assertThatThrownBy(() -> get(broken)).isInstanceOf(JedisConnectionException.class);
        assertThat(RedisCommand.send(first.primary(), "GET", "phone")).isEqualTo("first");
      }
      RedisCommand.send(replacement.primary(), "SET", "phone", "second");
      assertThat(get(route)).isEqualTo("second");
      route.to(replacement.primary()).cut();
      assertThatThrownBy(() -> get(route)).isInstanceOf(JedisConnectionException.class);
    }
  }

  @Test
  void aReplacementOfAnotherSizeIsRefused() {
    try (Cluster one = Clusters.redis();
        Cluster three = Clusters.redlock(3)) {
      assertThatThrownBy(() -> one.moveRoutesTo(three)).hasMessageContaining("same kind and size");
    }
  }

  @Test
  void theSentinelsOfAReplacementNameItsMasterOnTheSameRoute() {
    try (Cluster first = Clusters.redisSentinel();
        Cluster replacement = Clusters.redisSentinel();
        Route route = first.openRoute()) {
      first.moveRoutesTo(replacement);

      try (Jedis sentinel = client(route)) {
        List<String> master = sentinel.sentinelGetMasterAddrByName(Sentinel.MASTER_NAME);
        assertThat(((FaultProxy) route.to(replacement.primary())).address())
            .hasToString(String.join(":", master));
        try (Jedis client = new Jedis(HostAndPort.from(String.join(":", master)))) {
          client.set("phone", "1");
        }
      }
      assertThat(RedisCommand.send(replacement.primary(), "GET", "phone")).isEqualTo("1");
      assertThat(RedisCommand.send(first.primary(), "GET", "phone")).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyRedlockNodeGoesBackToItsSnapshotAsOftenAsAsked(boolean persistent) {
    ServerOptions options = ServerOptions.defaults();
    try (Cluster cluster = Clusters.redlock(3, persistent ? options.withPersistence() : options)) {
      cluster.nodes().forEach(node -> RedisCommand.send(node, "INCR", "sold"));
      Backup backup = cluster.backUp();
      for (int round = 0; round < 2; round++) {
        cluster.nodes().forEach(node -> RedisCommand.send(node, "INCR", "sold"));
        backup.restore();
        assertThat(cluster.nodes())
            .extracting(node -> RedisCommand.text(node, "GET", "sold"))
            .containsExactly("1", "1", "1");
      }
    }
  }

  @Test
  void aSentinelGroupGoesBackWithItsReplicas() {
    try (Cluster cluster = Clusters.redisSentinel()) {
      RedisCommand.send(cluster.primary(), "INCR", "sold");
      Backup backup = cluster.backUp();
      RedisCommand.send(cluster.primary(), "INCR", "sold");

      backup.restore();

      assertThat(cluster.nodes())
          .extracting(node -> RedisCommand.text(node, "GET", "sold"))
          .containsExactly("1", "1", "1");
    }
  }

  @Test
  void aRedisClusterGoesBack() {
    try (ShardedCluster cluster = Clusters.redisCluster()) {
      RedisCommand.send(cluster.masterOf("sold"), "INCR", "sold");
      Backup backup = cluster.backUp();
      RedisCommand.send(cluster.masterOf("sold"), "INCR", "sold");

      backup.restore();

      assertThat(RedisCommand.send(cluster.masterOf("sold"), "GET", "sold")).isEqualTo("1");
    }
  }

  @Test
  void anEnsembleGoesBackToItsDataFolders() throws Exception {
    try (Cluster cluster = Clusters.zooKeeper()) {
      create(cluster, "/before");
      Backup backup = cluster.backUp();
      create(cluster, "/after");

      backup.restore();

      try (ZooKeeper client = zooKeeper(cluster)) {
        assertThat(client.getChildren("/", false)).containsOnly("zookeeper", "before");
      }
    }
  }

  @Test
  void postgresKeepsUnloggedRowsSetsSequencesBackAndIsNotRestarted() throws Exception {
    String identity = "SELECT pg_postmaster_start_time() || ' ' || 'kept'::regclass::oid";
    try (Cluster cluster = Clusters.postgresWithStandby()) {
      String url = cluster.url();
      query(url, "CREATE UNLOGGED TABLE kept AS SELECT 1 AS id; CREATE SEQUENCE tokens");
      String before = query(url, identity);
      Backup backup = cluster.backUp();
      for (int round = 0; round < 2; round++) {
        try (Connection client = DriverManager.getConnection(url)) {
          assertThat(query(client, "SELECT nextval('tokens')")).isEqualTo("1");
          query(client, "UPDATE kept SET id = 2");

          backup.restore();

          assertThatThrownBy(() -> query(client, "SELECT 1")).isInstanceOf(SQLException.class);
        }
        assertThat(query(url, "SELECT id FROM kept")).isEqualTo("1");
        assertThat(query(url, identity)).isEqualTo(before);
      }
    }
  }

  private static Jedis client(Route route) {
    return new Jedis(Clients.addresses(route.url()).get(0));
  }

  private static String get(Route route) {
    try (Jedis client = client(route)) {
      return client.get("phone");
    }
  }

  private static ZooKeeper zooKeeper(Cluster cluster) throws Exception {
    return new ZooKeeper(cluster.primary().address().toString(), 10_000, event -> {});
  }

  private static void create(Cluster cluster, String path) throws Exception {
    try (ZooKeeper client = zooKeeper(cluster)) {
      client.create(path, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }
  }
}
