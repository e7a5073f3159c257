package dev.locktrial.redis;

import static redis.clients.jedis.Protocol.Command.SENTINEL;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import redis.clients.jedis.exceptions.JedisDataException;

/** A master that sentinels name: {@code redis-sentinel://h1,h2/master-name/database}. */
final class SentinelTopology implements Topology {
  private static final int SENTINEL_PORT = 26_379;

  private record Group(Address master, List<Address> replicas) {}

  final List<Address> sentinels;
  final String masterName;
  private final Access access;
  private final Informants informants = new Informants();
  private volatile Access sentinelAccess;

  SentinelTopology(LockUrl url) {
    String[] path = url.path().split("/", 2);
    if (path[0].isEmpty()) {
      throw new IllegalArgumentException(
          "Malformed lock URL: name the master, as in redis-sentinel://host:26379/mymaster");
    }
    sentinels = url.addresses(SENTINEL_PORT);
    masterName = path[0];
    access = Access.of(url, path.length > 1 ? path[1] : "");
    sentinelAccess =
        access.as(url.text("sentinelUser").orElse(null), url.text("sentinelPassword").orElse(null));
  }

  @Override
  public Access access() {
    return access;
  }

  Access sentinelAccess() {
    return sentinelAccess;
  }

  @Override
  public Master masterOf(String key, Duration timeout) throws IOException {
    Group group = informants.ask(sentinels, timeout, this::askWithAnyCredentials);
    return new Master(group.master, group.replicas.size());
  }

  @Override
  public boolean includes(Address server, Duration timeout) throws IOException {
    Group group = informants.ask(sentinels, timeout, this::askWithAnyCredentials);
    return group.master.equals(server) || group.replicas.contains(server);
  }

  /** Sentinels commonly have no password, or the same one as the servers that they watch. */
  private Group askWithAnyCredentials(Address sentinel, Duration timeout) throws IOException {
    Access tried = sentinelAccess;
    try {
      return ask(sentinel, tried, timeout);
    } catch (JedisDataException e) {
      if (tried.password != null
          || access.password == null
          || !String.valueOf(e.getMessage()).startsWith("NOAUTH")) {
        throw e;
      }
      sentinelAccess = access.as(access.user, access.password);
      return ask(sentinel, sentinelAccess, timeout);
    }
  }

  private Group ask(Address sentinel, Access credentials, Duration timeout) throws IOException {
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

  /** The fields of a replica are names and values by turns. */
  private static Address addressIn(List<?> fields) {
    List<String> words = fields.stream().map(RedisConnection::text).toList();
    return address(fields.get(words.indexOf("ip") + 1), fields.get(words.indexOf("port") + 1));
  }

  private static Address address(Object host, Object port) {
    return new Address(RedisConnection.text(host), Integer.parseInt(RedisConnection.text(port)));
  }
}
