package dev.locktrial.redis;

import static redis.clients.jedis.Protocol.Command.INFO;
import static redis.clients.jedis.Protocol.Command.PING;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.exceptions.JedisAccessControlException;

/** Refuses a server whose settings break locks. It uses INFO, since hosts often forbid CONFIG. */
final class ServerCheck {
  /** A server that answers but must not be used. Unlike an outage, it does not mend itself. */
  static final class UnfitException extends IOException {
    private static final long serialVersionUID = 1L;

    UnfitException(String message) {
      super(message);
    }
  }

  private ServerCheck() {}

  /** Returns the server's run id, or its address if it may not say. */
  static String check(RedisConnection connection, Topology topology, boolean allowEviction)
      throws IOException {
    String info;
    try {
      info = RedisConnection.text(connection.call(INFO));
    } catch (JedisAccessControlException denied) {
      // Shows a missing password for what it is.
      connection.call(PING);
      info = "";
    }
    String mode = field(info, "(?:redis|server)_mode");
    if (mode.equals("sentinel")
        || (mode.equals("cluster") && !(topology instanceof ClusterTopology))) {
      throw new UnfitException(
          "%s runs in %s mode: use redis-%2$s://".formatted(connection.address, mode));
    }
    String policy = field(info, "maxmemory_policy");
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
    return info.isEmpty() ? connection.address.toString() : field(info, "run_id");
  }

  private static String field(String info, String name) {
    Matcher field = Pattern.compile("(?m)^" + name + ":(\\S+)").matcher(info);
    return field.find() ? field.group(1) : "";
  }
}
