package dev.locktrial.redis.safety;

import dev.locktrial.Hazard;
import dev.locktrial.inspect.Check;
import dev.locktrial.inspect.Clocks;
import dev.locktrial.inspect.Finding;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.ServerInfo;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** Judges what one server does with its data: whether it evicts, and what a restart keeps. */
final class ServerSettings {
  static final String ALLOW_INFO = "ACL SETUSER <user> +info";

  private static final String PERSIST =
      "In redis.conf: appendonly yes, appendfsync always and no-appendfsync-on-rewrite no";

  private ServerSettings() {}

  static Finding eviction(ServerInfo info) {
    Check check = new Check("eviction", info.address(), Hazard.EVICTION);
    String policy = info.field("maxmemory_policy");
    if (policy.isEmpty()) {
      return check.unknown("INFO does not show maxmemory-policy", ALLOW_INFO);
    }
    return policy.equals("noeviction")
        ? check.ok("maxmemory-policy is noeviction")
        : check.unsafe(
            "maxmemory-policy is " + policy + ", so a live lock can be evicted",
            "In redis.conf: maxmemory-policy noeviction");
  }

  /** If the sit-out is off, {@code otherRemedy} says how to turn it on. */
  static Finding persistence(
      RedisConnection server, ServerInfo info, Optional<String> otherRemedy) {
    Check check = new Check("persistence", server.address, Hazard.RESTART);
    String appends = info.field("aof_enabled");
    if (appends.isEmpty()) {
      return check.unknown("INFO does not show whether appendonly is on", ALLOW_INFO);
    }
    Optional<String> fsync = appends.equals("1") ? setting(server, "appendfsync") : Optional.of("");
    if (fsync.isEmpty()) {
      return check.unknown(
          "appendonly is on, but CONFIG GET does not show appendfsync",
          "ACL SETUSER <user> +config|get");
    }
    boolean always = fsync.get().equals("always");
    if (always && setting(server, "no-appendfsync-on-rewrite").equals(Optional.of("no"))) {
      return check.ok("Every change is on disk before it is answered");
    }
    String cause =
        always
            ? "no-appendfsync-on-rewrite is on"
            : fsync.get().isEmpty() ? "appendonly is off" : "appendfsync is " + fsync.get();
    String loss = cause + ", so a restart can forget locks";
    return otherRemedy.isPresent()
        ? check.unsafe(loss + " and grant them again", PERSIST + "; or " + otherRemedy.get())
        : check.warning(
            loss
                + ". The sit-out keeps them safe, but not latches, fence stamps or other libraries' locks",
            PERSIST);
  }

  static Finding clock(RedisConnection server, Clocks clocks) {
    try {
      return clocks.read(server.address, server::timeMillis);
    } catch (JedisDataException _) {
      return new Check("clock", server.address, Hazard.CLOCK_JUMP)
          .unknown("TIME is refused", "ACL SETUSER <user> +time");
    }
  }

  private static Optional<String> setting(RedisConnection server, String name) {
    try {
      List<?> pair = (List<?>) server.call(Protocol.Command.CONFIG, "GET", name);
      return pair.stream().skip(1).map(RedisConnection::text).findFirst();
    } catch (JedisDataException _) {
      return Optional.empty();
    }
  }
}
