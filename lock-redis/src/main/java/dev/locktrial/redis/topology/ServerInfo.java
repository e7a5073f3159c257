package dev.locktrial.redis.topology;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAccessControlException;

/** What a server says to {@code INFO}. It is used because hosts often forbid {@code CONFIG}. */
public record ServerInfo(Address address, String text) {
  /** A server that answers but must not be used. Unlike an outage, this does not mend itself. */
  public static final class UnfitException extends IOException {
    private static final long serialVersionUID = 1L;

    UnfitException(String message) {
      super(message);
    }
  }

  private static final Pattern REPLICA =
      Pattern.compile("(?m)^slave\\d+:ip=([^,]*),port=([1-9]\\d*)");

  /** Has no fields if the user may not ask. */
  public static ServerInfo of(RedisConnection connection) {
    try {
      return new ServerInfo(
          connection.address, RedisConnection.text(connection.call(Protocol.Command.INFO)));
    } catch (JedisAccessControlException denied) {
      // If the real cause is a missing password, PING fails too, and says so.
      connection.call(Protocol.Command.PING);
      return new ServerInfo(connection.address, "");
    }
  }

  /** The value of the field whose name matches the pattern; empty if there is none. */
  public String field(String name) {
    Matcher field = Pattern.compile("(?m)^" + name + ":(\\S+)").matcher(text);
    return field.find() ? field.group(1) : "";
  }

  public List<Address> replicas() {
    return REPLICA
        .matcher(text)
        .results()
        .map(found -> new Address(found.group(1), Integer.parseInt(found.group(2))))
        .toList();
  }

  /** Tells one run of a server from any other: its run id, or its address if it may not say. */
  public String serverId() {
    return text.isEmpty() ? address.toString() : field("run_id");
  }

  /** Refuses a server that does not match the URL's scheme. */
  public void requireMode(Topology topology) throws UnfitException {
    String mode = field("(?:redis|server)_mode");
    if (mode.equals("sentinel")
        || (mode.equals("cluster") && !(topology instanceof ClusterTopology))) {
      throw new UnfitException("%s runs in %s mode: use redis-%2$s://".formatted(address, mode));
    }
  }

  /** Refuses a server whose mode or eviction policy would break locks. */
  public void requireFit(Topology topology, boolean allowEviction) throws UnfitException {
    requireMode(topology);
    String policy = field("maxmemory_policy");
    if (!allowEviction && !policy.equals("noeviction")) {
      String finding =
          policy.isEmpty()
              ? "does not let INFO show its maxmemory-policy"
              : "has maxmemory-policy " + policy;
      throw new UnfitException(
          "%s %s, so it might evict a live lock. Locks need maxmemory-policy noeviction (opt out with allowEviction=true)"
              .formatted(address, finding));
    }
  }
}
