package dev.locktrial.redis;

import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A Redis deployment: how to get in, and how to find the master of a key. Thread-safe. */
sealed interface Topology permits Topology.Single, SentinelTopology, ClusterTopology {
  int DEFAULT_PORT = 6379;

  /**
   * A master.
   *
   * @param replicas how many replicas it is known to have, reachable or not
   */
  record Master(Address address, int replicas) {}

  Access access();

  /** Asks afresh each time, so calling it again after a failure follows a failover. */
  Master masterOf(String key, Duration timeout) throws IOException;

  /**
   * Whether the servers that the URL names count this one among theirs, in any role. One that has
   * missed a failover still does, and one of a deployment that has taken their address does not.
   */
  default boolean includes(Address server, Duration timeout) throws IOException {
    return true;
  }

  /** One text for each part of the key space. Keys with the same one can share a script. */
  default List<String> shardTags() {
    return List.of("");
  }

  /** Every master that locks can live on. */
  default Set<Master> masters() throws IOException {
    Set<Master> masters = new LinkedHashSet<>();
    for (String tag : shardTags()) {
      masters.add(masterOf(tag, StoreContext.CONNECT_TIMEOUT));
    }
    return masters;
  }

  /** A connection for a few commands. */
  default RedisConnection openMasterOf(String key) throws IOException {
    Duration timeout = StoreContext.CONNECT_TIMEOUT;
    return RedisConnection.open(masterOf(key, timeout).address(), access(), timeout);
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
    return new Single(addresses.get(0), Access.of(url, url.path()));
  }

  /** One address, which is always the master's. */
  record Single(Address address, Access access) implements Topology {
    @Override
    public Master masterOf(String key, Duration timeout) {
      return new Master(address, 0);
    }
  }
}
