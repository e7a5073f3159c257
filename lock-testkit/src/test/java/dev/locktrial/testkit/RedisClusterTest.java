package dev.locktrial.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.redisson.api.RedissonClient;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.exceptions.JedisMovedDataException;

@Tag("servers")
class RedisClusterTest {
  @Test
  void clientsStayOnTheirRouteThroughALaggingFailoverOfOneShard() {
    try (ShardedCluster cluster = Clusters.redisCluster();
        Route route = cluster.openRoute()) {
      List<HostAndPort> proxies = Clients.addresses(route.url());
      Node master = cluster.masterOf("phone");
      assertRedissonUses(route, master);
      cluster.heal();
      cluster.replication().cut();
      RedisCommand.send(master, "SET", "phone", "lost");

      cluster.failOver(master);
      cluster.heal();

      HostAndPort successor = proxies.get(cluster.nodes().indexOf(cluster.masterOf("phone")));
      try (RedisClusterClient jedis = RedisClusterClient.create(Set.copyOf(proxies));
          Jedis old = new Jedis(proxies.get(cluster.nodes().indexOf(master)))) {
        assertThat(jedis.get("phone")).isEqualTo("1");
        assertThat(jedis.getClusterNodes().keySet()).map(HostAndPort::from).isSubsetOf(proxies);
        assertThatThrownBy(() -> old.get("phone"))
            .isInstanceOfSatisfying(
                JedisMovedDataException.class,
                moved -> assertThat(moved.getTargetNode()).isEqualTo(successor));
      }
    }
  }

  private static void assertRedissonUses(Route route, Node master) {
    RedissonClient redisson = Clients.redisson(route.url());
    try {
      route.to(master).holdReplies();
      var reply = redisson.getAtomicLong("phone").incrementAndGetAsync();
      route.to(master).awaitHeldBytes();
      assertThat(reply.isDone()).isFalse();
      route.heal();
      assertThat(reply.toCompletableFuture().join()).isOne();
    } finally {
      redisson.shutdown();
    }
  }
}
