package dev.locktrial.redis.topology;

import static redis.clients.jedis.Protocol.Command.SENTINEL;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import redis.clients.jedis.exceptions.JedisDataException;

/** A master that sentinels name: {@code redis-sentinel://h1,h2/master-name/database}. */
public final class SentinelTopology implements Topology {
  private static final int SENTINEL_PORT = 26_379;

  private record Group(Address master, List<Address> replicas) {}

  public final List<Address> sentinels;
  public final String masterName;
  private final ConnectionOptions options;
  private final MasterLocator locator = new MasterLocator();
  private volatile ConnectionOptions sentinelOptions;

  SentinelTopology(LockUrl url) {
    String[] path = url.path().split("/", 2);
    if (path[0].isEmpty()) {
      throw new IllegalArgumentException(
          "Malformed lock URL: name the master, as in redis-sentinel://host:26379/mymaster");
    }
    sentinels = url.addresses(SENTINEL_PORT);
    masterName = path[0];
    options = ConnectionOptions.of(url, path.length > 1 ? path[1] : "");
    sentinelOptions =
        options.as(
            url.text("sentinelUser").orElse(null), url.text("sentinelPassword").orElse(null));
  }

  @Override
  public ConnectionOptions options() {
    return options;
  }

  public ConnectionOptions sentinelOptions() {
    return sentinelOptions;
  }

  @Override
  public Master masterOf(String key, Duration timeout) throws IOException {
    Group group = locator.ask(sentinels, timeout, this::askWithAnyCredentials);
    return new Master(group.master, group.replicas.size());
  }

  @Override
  public boolean includes(Address server, Duration timeout) throws IOException {
    Group group = locator.ask(sentinels, timeout, this::askWithAnyCredentials);
    return group.master.equals(server) || group.replicas.contains(server);
  }

  /** Sentinels commonly have no password, or the same one as the servers that they watch. */
  private Group askWithAnyCredentials(Address sentinel, Duration timeout) throws IOException {
    ConnectionOptions tried = sentinelOptions;
    try {
      return ask(sentinel, tried, timeout);
    } catch (JedisDataException e) {
      if (tried.password() != null
          || options.password() == null
          || !String.valueOf(e.getMessage()).startsWith("NOAUTH")) {
        throw e;
      }
      sentinelOptions = options.as(options.user(), options.password());
      return ask(sentinel, sentinelOptions, timeout);
    }
  }

  private Group ask(Address sentinel, ConnectionOptions credentials, Duration timeout)
      throws IOException {
    try (RedisConnection connection = RedisConnection.open(sentinel, credentials, timeout)) {
      List<?> master = (List<?>) connection.call(SENTINEL, "get-master-addr-by-name", masterName);
      if (master.isEmpty()) {
        throw new IOException(sentinel + " watches no master named " + masterName);
      }
      List<?> replicas = (List<?>) connection.call(SENTINEL, "replicas", masterName);
      return new Group(
          address(master.get(0), master.get(1)),
          replicas.stream().map(replica -> addressIn((List<?>) replica)).toList());
    }
  }

  /** A sentinel describes a replica with one flat list, in which each value follows its name. */
  private static Address addressIn(List<?> fields) {
    List<String> words = fields.stream().map(RedisConnection::text).toList();
    return address(fields.get(words.indexOf("ip") + 1), fields.get(words.indexOf("port") + 1));
  }

  private static Address address(Object host, Object port) {
    return new Address(RedisConnection.text(host), Integer.parseInt(RedisConnection.text(port)));
  }
}
