package dev.locktrial.redis.topology;

import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A Redis deployment: how to connect to it, and which server is a key's master. Thread-safe. */
public sealed interface Topology permits Topology.Single, SentinelTopology, ClusterTopology {
  int DEFAULT_PORT = 6379;

  /**
   * A master.
   *
   * @param replicas how many replicas it is known to have, reachable or not
   */
  record Master(Address address, int replicas) {}

  ConnectionOptions options();

  /** Asks afresh each time, so calling it again after a failure follows a failover. */
  Master masterOf(String key, Duration timeout) throws IOException;

  default Master masterOf(String key) throws IOException {
    return masterOf(key, StoreContext.CONNECT_TIMEOUT);
  }

  /**
   * Whether the servers that the URL names count this one among theirs, in any role. That is still
   * so for a master that has missed a failover, but not once the URL leads to another deployment.
   */
  default boolean includes(Address server, Duration timeout) throws IOException {
    return true;
  }

  /** The hash tags over which locks are spread. One script can use only keys with the same tag. */
  default List<String> shardTags() {
    return List.of("");
  }

  /** Every master that locks can live on. */
  default Set<Master> masters() throws IOException {
    Set<Master> masters = new LinkedHashSet<>();
    for (String tag : shardTags()) {
      masters.add(masterOf(tag));
    }
    return masters;
  }

  default RedisConnection open(Address server, Duration timeout) throws IOException {
    return RedisConnection.open(server, options(), timeout);
  }

  default RedisConnection open(Address server) throws IOException {
    return open(server, StoreContext.CONNECT_TIMEOUT);
  }

  static Topology of(LockUrl url) {
    if (url.scheme().endsWith("redis-sentinel")) {
      return new SentinelTopology(url);
    }
    for (String option : List.of("sentinelUser", "sentinelPassword")) {
      if (url.text(option).isPresent()) {
        throw new IllegalArgumentException("The option " + option + " needs redis-sentinel://");
      }
    }
    if (url.scheme().endsWith("redis-cluster")) {
      return new ClusterTopology(url);
    }
    List<Address> addresses = url.addresses(DEFAULT_PORT);
    if (addresses.size() > 1) {
      throw new IllegalArgumentException(
          "redis:// takes one address. For several, use redis-sentinel://, redis-cluster:// or"
              + " redlock://");
    }
    return new Single(addresses.getFirst(), ConnectionOptions.of(url, url.path()));
  }

  /** One address, which is always the master's. */
  record Single(Address address, ConnectionOptions options) implements Topology {
    @Override
    public Master masterOf(String key, Duration timeout) {
      return new Master(address, 0);
    }
  }
}
