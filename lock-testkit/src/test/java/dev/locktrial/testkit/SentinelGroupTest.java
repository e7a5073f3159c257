package dev.locktrial.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.locktrial.testkit.redis.Sentinel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.redisson.api.RedissonClient;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;

@Tag("servers")
class SentinelGroupTest {
  @Test
  void aLaggingFailoverLosesWhatWasKeptBackAndRedissonFollowsOnItsRoute() {
    try (Cluster cluster = Clusters.redisSentinel();
        Route route = cluster.openRoute()) {
      RedissonClient redisson = Clients.redisson(route.url());
      try {
        redisson.getAtomicLong("replicated").set(1);
        cluster.heal();
        cluster.replication().blackHole();
        redisson.getAtomicLong("lost").set(1);
        cluster.replication().awaitHeldBytes();

        Node old = cluster.failOver();

        Node master = cluster.primary();
        assertThat(master).isNotSameAs(old);
        assertThat(RedisCommand.send(master, "KEYS", "*")).isEqualTo(List.of("replicated"));
        await()
            .atMost(Duration.ofSeconds(30))
            .ignoreExceptions()
            .until(() -> redisson.getAtomicLong("after").incrementAndGet() > 0);
        route.to(master).blackHole();
        redisson.getAtomicLong("held").setAsync(1);
        route.to(master).awaitHeldBytes();
        assertThat(RedisCommand.send(master, "GET", "held")).isNull();
        route.heal();
      } finally {
        redisson.shutdown();
      }
    }
  }

  @Test
  void aSplitBrainHasTwoMastersUntilHealedAlsoWithPasswordAndTls() throws Exception {
    String password = "a \"quoted\" \\ secret";
    try (Cluster cluster =
        Clusters.redisSentinel(ServerOptions.defaults().withPassword(password).withTls())) {
      HostAndPort sentinel = Clients.addresses(cluster.url()).get(0);
      JedisClientConfig anonymous = tls(cluster).build();
      JedisClientConfig config = tls(cluster).password(password).build();
      assertThatThrownBy(() -> master(sentinel, anonymous)).hasMessageContaining("NOAUTH");

      try (Jedis stale = new Jedis(master(sentinel, config), config)) {
        Node old = cluster.splitBrain();
        try (Jedis fresh = new Jedis(master(sentinel, config), config)) {
          assertThat(stale.set("side", "old")).isEqualTo("OK");
          assertThat(fresh.setnx("side", "new")).isOne();
        }

        cluster.heal();
        assertThat(RedisCommand.send(old, "GET", "side")).isEqualTo("new");
      }
    }
  }

  @Test
  void aMasterThatRestartsAtOnceComesBackEmptyAsMaster() {
    try (Cluster cluster = Clusters.redisSentinel()) {
      Node master = cluster.primary();
      RedisCommand.send(master, "SET", "phone", "1");
      cluster.heal();

      master.kill();
      master.start();
      cluster.heal();

      assertThat(cluster.primary()).isSameAs(master);
      assertThat(cluster.nodes())
          .extracting(node -> RedisCommand.text(node, "DBSIZE"))
          .containsOnly("0");
    }
  }

  @Test
  @Tag("long")
  void replicasThatWereCutOffForLongAreStillPromoted() {
    try (Cluster cluster = Clusters.redisSentinel()) {
      cluster.replication().cut();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() ->
              RedisCommand.text(cluster.nodes().get(1), "INFO").contains("down_since_seconds:26"));

      Node old = cluster.failOver();

      assertThat(cluster.primary()).isNotSameAs(old);
    }
  }

  private static DefaultJedisClientConfig.Builder tls(Cluster cluster) throws Exception {
    return DefaultJedisClientConfig.builder().ssl(true).sslSocketFactory(Clients.trusting(cluster));
  }

  private static HostAndPort master(HostAndPort sentinel, JedisClientConfig config) {
    try (Jedis jedis = new Jedis(sentinel, config)) {
      return HostAndPort.from(
          String.join(":", jedis.sentinelGetMasterAddrByName(Sentinel.MASTER_NAME)));
    }
  }
}
