package dev.locktrial.redis;

import dev.locktrial.url.Address;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAccessControlException;

/** What a server says to {@code INFO}. It is used because hosts often forbid {@code CONFIG}. */
record ServerInfo(String text) {
  private static final Pattern REPLICA =
      Pattern.compile("(?m)^slave\\d+:ip=([^,]*),port=([1-9]\\d*)");

  /** Has no fields if the user may not ask. */
  static ServerInfo of(RedisConnection connection) {
    try {
      return new ServerInfo(RedisConnection.text(connection.call(Protocol.Command.INFO)));
    } catch (JedisAccessControlException denied) {
      // Shows a missing password for what it is.
      connection.call(Protocol.Command.PING);
      return new ServerInfo("");
    }
  }

  /** The value of the field whose name matches the pattern; empty if there is none. */
  String field(String name) {
    Matcher field = Pattern.compile("(?m)^" + name + ":(\\S+)").matcher(text);
    return field.find() ? field.group(1) : "";
  }

  List<Address> replicas() {
    return REPLICA
        .matcher(text)
        .results()
        .map(found -> new Address(found.group(1), Integer.parseInt(found.group(2))))
        .toList();
  }
}
