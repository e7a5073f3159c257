package dev.locktrial.inventory.peer;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import org.redisson.config.Config;

/** Points Redisson at the servers of a Redis lock URL. */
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
        .map(address -> {
          Config config = credentials(url);
          config.useSingleServer().setAddress(address).setDatabase(database(url));
          return config;
        })
        .toList();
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

  private static Config credentials(LockUrl url) {
    return new Config()
        .setUsername(url.text("user").orElse(null))
        .setPassword(url.text("password").orElse(null));
  }

  private static String[] redissonAddresses(LockUrl url) {
    String scheme = isTls(url) ? "rediss://" : "redis://";
    return addresses(url).stream().map(address -> scheme + address).toArray(String[]::new);
  }

  public static String masterName(LockUrl url) {
    return url.path().split("/", 2)[0];
  }

  public static boolean isSentinel(LockUrl url) {
    return url.scheme().equals("redis-sentinel");
  }

  public static boolean isCluster(LockUrl url) {
    return url.scheme().equals("redis-cluster");
  }
}
