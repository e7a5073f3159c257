package dev.locktrial.trial.bench;

import dev.locktrial.inventory.peer.RedisPeers;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Points Spring Data Redis at the servers of a Redis lock URL. */
final class SpringRedis {
  private SpringRedis() {}

  /** A started factory, which the caller destroys. */
  static LettuceConnectionFactory connect(LockUrl url) {
    RedisConfiguration servers = springServers(url);
    if (servers instanceof RedisConfiguration.WithAuthentication login) {
      login.setUsername(url.text("user").orElse(null));
      login.setPassword(url.text("password").orElse(null));
    }
    if (servers instanceof RedisConfiguration.WithDatabaseIndex indexed) {
      indexed.setDatabase(RedisPeers.database(url));
    }
    LettuceClientConfiguration client =
        RedisPeers.isTls(url)
            ? LettuceClientConfiguration.builder().useSsl().build()
            : LettuceClientConfiguration.defaultConfiguration();
    LettuceConnectionFactory factory = new LettuceConnectionFactory(servers, client);
    factory.afterPropertiesSet();
    return factory;
  }

  private static RedisConfiguration springServers(LockUrl url) {
    List<RedisNode> nodes =
        RedisPeers.addresses(url).stream()
            .map(node -> new RedisNode(node.host(), node.port()))
            .toList();
    if (RedisPeers.isSentinel(url)) {
      RedisSentinelConfiguration group =
          new RedisSentinelConfiguration().master(RedisPeers.masterName(url));
      group.setSentinels(nodes);
      return group;
    }
    if (RedisPeers.isCluster(url)) {
      RedisClusterConfiguration cluster = new RedisClusterConfiguration();
      cluster.setClusterNodes(nodes);
      return cluster;
    }
    Address only = RedisPeers.addresses(url).get(0);
    return new RedisStandaloneConfiguration(only.host(), only.port());
  }
}
