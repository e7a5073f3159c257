package dev.locktrial.testkit.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.proxy.Interceptor;
import dev.locktrial.testkit.proxy.ProxiedConnection;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces the ports that Redis announces with a route's own, so that a client which follows them
 * stays on the route. It keeps an incomplete reply back, because a read may end inside an address.
 */
final class AddressRewriter implements Interceptor {
  /** A port counts only after a host or a field name: bare digits may be part of a token. */
  private static final Pattern ANNOUNCED_PORT =
      Pattern.compile(
          """
          (   127\\.0\\.0\\.1 [:\\ ]                           # MOVED, CLUSTER NODES, +switch-master
            | (?: 127\\.0\\.0\\.1 | port ) \\r\\n (?: \\$5\\r\\n | : )  # SENTINEL, ROLE, CLUSTER SLOTS and SHARDS
            | (?: ,port= | _port: )                         # INFO
          ) (\\d{5}) (?!\\d)
          """,
          Pattern.COMMENTS);

  private final Map<Integer, Integer> ports;
  private final StringBuilder unsent = new StringBuilder();
  private int scanned;
  private int valuesDue;

  AddressRewriter(Map<Integer, Integer> ports) {
    this.ports = ports;
  }

  @Override
  public byte[] request(byte[] bytes, ProxiedConnection connection) {
    return bytes;
  }

  @Override
  public byte[] reply(byte[] bytes) {
    unsent.append(new String(bytes, ISO_8859_1));
    int complete = 0;
    while (scanValue()) {
      if (valuesDue == 0) {
        complete = scanned;
      }
    }
    String replies = unsent.substring(0, complete);
    unsent.delete(0, complete);
    scanned -= complete;
    return rewrite(replies).getBytes(ISO_8859_1);
  }

  private String rewrite(String replies) {
    if (!replies.contains(Port.HOST) && !replies.contains("port")) {
      return replies;
    }
    return ANNOUNCED_PORT
        .matcher(replies)
        .replaceAll(match -> {
          Integer port = ports.get(Integer.valueOf(match.group(2)));
          return Matcher.quoteReplacement(port == null ? match.group() : match.group(1) + port);
        });
  }

  /** Steps over one RESP2 or RESP3 value or the header of an aggregate, if it has all arrived. */
  private boolean scanValue() {
    int lineEnd = unsent.indexOf("\r\n", scanned);
    if (lineEnd < 0) {
      return false;
    }
    int end = lineEnd + 2;
    int members = 0;
    switch (unsent.charAt(scanned)) {
      case '$', '=', '!' -> end += length(lineEnd) < 0 ? 0 : length(lineEnd) + 2;
      case '*', '~', '>' -> members = Math.max(0, length(lineEnd));
      case '%' -> members = 2 * length(lineEnd);
      default -> {}
    }
    if (end > unsent.length()) {
      return false;
    }
    scanned = end;
    valuesDue = Math.max(0, valuesDue - 1) + members;
    return true;
  }

  private int length(int lineEnd) {
    return Integer.parseInt(unsent, scanned + 1, lineEnd, 10);
  }
}
