package dev.locktrial.inventory;

import static java.util.stream.Collectors.toSet;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Map;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;

/** Makes the pooled Redis client that an application would use. */
public final class RedisClients {
  private static final int CONNECTIONS = 32;

  private RedisClients() {}

  /**
   * For a {@code redis://} or {@code redis-sentinel://} URL.
   *
   * @param timeout how long to wait for a reply, unless the URL has a {@code timeout} option
   */
  public static UnifiedJedis connect(String url, Duration timeout) {
    LockUrl parts = new LockUrl(url, Map.of());
    // There is no handshake, so a command on a new connection is sent at once, as on a
    // pooled one.
    DefaultJedisClientConfig.Builder client =
        DefaultJedisClientConfig.builder()
            .serverDefaultProtocol()
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
            .socketTimeoutMillis(
                Math.toIntExact(parts.duration("timeout").orElse(timeout).toMillis()));
    parts.text("user").ifPresent(client::user);
    parts.text("password").ifPresent(client::password);
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setMaxTotal(CONNECTIONS);
    pool.setMaxIdle(CONNECTIONS);
    pool.setJmxEnabled(false);

    if (parts.scheme().equals("redis-sentinel")) {
      return RedisSentinelClient.builder()
          .masterName(parts.path())
          .sentinels(parts.addresses(26_379).stream().map(RedisClients::server).collect(toSet()))
          .clientConfig(client.build())
          .poolConfig(pool)
          .build();
    }
    if (!parts.path().isEmpty()) {
      client.database(Integer.parseInt(parts.path()));
    }
    return RedisClient.builder()
        .hostAndPort(server(parts.addresses(6379).get(0)))
        .clientConfig(client.build())
        .poolConfig(pool)
        .build();
  }

  private static HostAndPort server(Address address) {
    return new HostAndPort(address.host(), address.port());
  }
}
