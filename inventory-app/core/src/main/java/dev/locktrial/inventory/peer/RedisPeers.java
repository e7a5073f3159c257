package dev.locktrial.trial.peer;

import dev.locktrial.spi.Address;
import dev.locktrial.spi.LockUrl;
import java.util.List;
import org.redisson.config.Config;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Points Redisson and Spring Data Redis at the servers of a Redis lock URL. */
public final class RedisPeers {
  private static final int DEFAULT_PORT = 6379;
  private static final int SENTINEL_PORT = 26_379;

  private RedisPeers() {}

  /** For one server, a Sentinel group or a Cluster. */
  public static Config redisson(LockUrl url) {
    if (isSentinel(url)) {
      Config config = credentials(url);
      config
          .useSentinelServers()
          .setMasterName(masterName(url))
          .setDatabase(database(url))
          .addSentinelAddress(redissonAddresses(url));
      return config;
    }
    if (isCluster(url)) {
      Config config = credentials(url);
      config.useClusterServers().addNodeAddress(redissonAddresses(url));
      return config;
    }
    return redissonPerServer(url).get(0);
  }

  /** One for each address, as RedLock needs. */
  public static List<Config> redissonPerServer(LockUrl url) {
    return List.of(redissonAddresses(url)).stream()
        .map(
            address -> {
              Config config = credentials(url);
              config.useSingleServer().setAddress(address).setDatabase(database(url));
              return config;
            })
        .toList();
  }

  /** A started factory, which the caller destroys. */
  public static LettuceConnectionFactory lettuce(LockUrl url) {
    RedisConfiguration servers = springServers(url);
    if (servers instanceof RedisConfiguration.WithAuthentication login) {
      login.setUsername(url.text("user").orElse(null));
      login.setPassword(url.text("password").orElse(null));
    }
    if (servers instanceof RedisConfiguration.WithDatabaseIndex indexed) {
      indexed.setDatabase(database(url));
    }
    LettuceClientConfiguration client =
        isTls(url)
            ? LettuceClientConfiguration.builder().useSsl().build()
            : LettuceClientConfiguration.defaultConfiguration();
    LettuceConnectionFactory factory = new LettuceConnectionFactory(servers, client);
    factory.afterPropertiesSet();
    return factory;
  }

  public static List<Address> addresses(LockUrl url) {
    return url.addresses(isSentinel(url) ? SENTINEL_PORT : DEFAULT_PORT);
  }

  public static int database(LockUrl url) {
    String number = isSentinel(url) ? url.path().replaceFirst("[^/]*/?", "") : url.path();
    return number.isEmpty() ? 0 : Integer.parseInt(number);
  }

  public static boolean isTls(LockUrl url) {
    return url.scheme().equals("rediss") || url.flag("tls");
  }

  /** Whether the URL's addresses only lead to others, which the servers announce. */
  public static boolean discoversServers(LockUrl url) {
    return isSentinel(url) || isCluster(url);
  }

  private static RedisConfiguration springServers(LockUrl url) {
    List<RedisNode> nodes =
        addresses(url).stream().map(node -> new RedisNode(node.host(), node.port())).toList();
    if (isSentinel(url)) {
      RedisSentinelConfiguration group = new RedisSentinelConfiguration().master(masterName(url));
      group.setSentinels(nodes);
      return group;
    }
    if (isCluster(url)) {
      RedisClusterConfiguration cluster = new RedisClusterConfiguration();
      cluster.setClusterNodes(nodes);
      return cluster;
    }
    Address only = addresses(url).get(0);
    return new RedisStandaloneConfiguration(only.host(), only.port());
  }

  private static Config credentials(LockUrl url) {
    return new Config()
        .setUsername(url.text("user").orElse(null))
        .setPassword(url.text("password").orElse(null));
  }

  private static String[] redissonAddresses(LockUrl url) {
    String scheme = isTls(url) ? "rediss://" : "redis://";
    return addresses(url).stream().map(address -> scheme + address).toArray(String[]::new);
  }

  private static String masterName(LockUrl url) {
    return url.path().split("/", 2)[0];
  }

  private static boolean isSentinel(LockUrl url) {
    return url.scheme().equals("redis-sentinel");
  }

  private static boolean isCluster(LockUrl url) {
    return url.scheme().equals("redis-cluster");
  }
}
