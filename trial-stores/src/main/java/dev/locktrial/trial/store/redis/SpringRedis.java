package dev.locktrial.trial.store.redis;

import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Client;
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
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** Spring Integration's {@code RedisLockRegistry}, which only the benchmark uses. */
final class SpringRedis {
  private SpringRedis() {}

  static Client spinning(BenchTarget target) {
    return open(target, RedisLockType.SPIN_LOCK);
  }

  static Client subscribing(BenchTarget target) {
    return open(target, RedisLockType.PUB_SUB_LOCK);
  }

  private static Client open(BenchTarget target, RedisLockType type) {
    LettuceConnectionFactory connections = connect(target.url());
    RedisLockRegistry registry = new RedisLockRegistry(connections, target.prefix());
    registry.setRedisLockType(type);
    return Client.ofLocks(
        registry::obtain,
        () -> {
          registry.destroy();
          connections.destroy();
        });
  }

  private static LettuceConnectionFactory connect(LockUrl url) {
    RedisConfiguration servers = springServers(url);
    if (servers instanceof RedisConfiguration.WithAuthentication login) {
      login.setUsername(url.text("user").orElse(null));
      login.setPassword(url.text("password").orElse(null));
    }
    if (servers instanceof RedisConfiguration.WithDatabaseIndex indexed) {
      indexed.setDatabase(RedisUrls.database(url));
    }
    LettuceClientConfiguration client =
        RedisUrls.isTls(url)
            ? LettuceClientConfiguration.builder().useSsl().build()
            : LettuceClientConfiguration.defaultConfiguration();
    LettuceConnectionFactory factory = new LettuceConnectionFactory(servers, client);
    factory.afterPropertiesSet();
    return factory;
  }

  private static RedisConfiguration springServers(LockUrl url) {
    List<RedisNode> nodes =
        RedisUrls.addresses(url).stream()
            .map(node -> new RedisNode(node.host(), node.port()))
            .toList();
    if (RedisUrls.isSentinel(url)) {
      RedisSentinelConfiguration group =
          new RedisSentinelConfiguration().master(RedisUrls.masterName(url));
      group.setSentinels(nodes);
      return group;
    }
    if (RedisUrls.isCluster(url)) {
      RedisClusterConfiguration cluster = new RedisClusterConfiguration();
      cluster.setClusterNodes(nodes);
      return cluster;
    }
    Address only = RedisUrls.addresses(url).getFirst();
    return new RedisStandaloneConfiguration(only.host(), only.port());
  }
}
