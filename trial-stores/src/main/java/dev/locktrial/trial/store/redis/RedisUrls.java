package dev.locktrial.trial.store.redis;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.redisson.config.Config;

/** Reads a Redis lock URL for other libraries, which keep their own defaults. */
final class RedisUrls {
  private static final int DEFAULT_PORT = 6379;
  private static final int SENTINEL_PORT = 26_379;

  private RedisUrls() {}

  /** For one server, a Sentinel group or a Cluster. */
  static Config redisson(LockUrl url) {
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
    return redissonPerServer(url).getFirst();
  }

  /** One for each address, as RedLock needs. */
  static List<Config> redissonPerServer(LockUrl url) {
    return Stream.of(redissonAddresses(url))
        .map(address -> {
          Config config = credentials(url);
          config.useSingleServer().setAddress(address).setDatabase(database(url));
          return config;
        })
        .toList();
  }

  static List<Address> addresses(LockUrl url) {
    return url.addresses(isSentinel(url) ? SENTINEL_PORT : DEFAULT_PORT);
  }

  static int database(LockUrl url) {
    String number = isSentinel(url) ? url.path().replaceFirst("[^/]*/?", "") : url.path();
    return number.isEmpty() ? 0 : Integer.parseInt(number);
  }

  static boolean isTls(LockUrl url) {
    return url.scheme().equals("rediss") || url.flag("tls");
  }

  /** Whether clients leave the URL's addresses for others, which the servers announce. */
  static boolean discoversServers(LockUrl url) {
    return isSentinel(url) || isCluster(url);
  }

  /** Refuses any option besides those that every library can be given. */
  static void requireCommonOptions(LockUrl url) {
    url.requireOptionsAmong(Set.of("user", "password", "tls"));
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

  static String masterName(LockUrl url) {
    return url.path().split("/", 2)[0];
  }

  static boolean isSentinel(LockUrl url) {
    return url.scheme().equals("redis-sentinel");
  }

  static boolean isCluster(LockUrl url) {
    return url.scheme().equals("redis-cluster");
  }
}
