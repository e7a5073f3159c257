package dev.locktrial.redis;

import dev.locktrial.support.Resources;
import dev.locktrial.url.Address;
import java.io.IOException;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** Refuses a server whose settings break locks. */
final class ServerCheck {
  /** A server that answers but must not be used. Unlike an outage, it does not mend itself. */
  static final class UnfitException extends IOException {
    private static final long serialVersionUID = 1L;

    UnfitException(String message) {
      super(message);
    }
  }

  private static final String SHOWS_COMPACT_HASHES =
      Resources.text(ServerCheck.class, "shows-compact-hashes.lua");

  private ServerCheck() {}

  /** Returns the server's run id, or its address if it may not say. */
  static String check(RedisConnection connection, Topology topology, boolean allowEviction)
      throws IOException {
    ServerInfo info = ServerInfo.of(connection);
    requireMode(connection.address, info, topology);
    String policy = info.field("maxmemory_policy");
    if (!allowEviction && !policy.equals("noeviction")) {
      throw new UnfitException(
          ("%s %s, so it might evict a live lock. Locks need maxmemory-policy noeviction"
                  + " (opt out with allowEviction=true)")
              .formatted(
                  connection.address,
                  policy.isEmpty()
                      ? "does not let INFO show its maxmemory-policy"
                      : "has maxmemory-policy " + policy));
    }
    return serverId(connection, info);
  }

  static String serverId(RedisConnection connection, ServerInfo info) {
    return info.text().isEmpty() ? connection.address.toString() : info.field("run_id");
  }

  /** Without that, the lock script cannot notice keys that were restored in place. */
  static boolean showsCompactHashes(RedisConnection connection, String unusedKey) {
    try {
      return connection
          .call(Protocol.Command.EVAL, SHOWS_COMPACT_HASHES, "1", unusedKey)
          .equals(1L);
    } catch (JedisDataException denied) {
      return false;
    }
  }

  static void requireMode(Address server, ServerInfo info, Topology topology)
      throws UnfitException {
    String mode = info.field("(?:redis|server)_mode");
    if (mode.equals("sentinel")
        || (mode.equals("cluster") && !(topology instanceof ClusterTopology))) {
      throw new UnfitException("%s runs in %s mode: use redis-%2$s://".formatted(server, mode));
    }
  }
}
