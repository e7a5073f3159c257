package dev.locktrial.testkit;

import static java.util.Objects.requireNonNull;

import dev.locktrial.testkit.redis.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Sends one command straight to a Redis node, past every proxy, with its password and TLS. */
public final class RedisCommand {
  private RedisCommand() {}

  /**
   * Sends the command on a connection of its own.
   *
   * @return a {@code String}, a {@code Long}, a {@code List} of replies, or null for a nil reply
   * @throws UncheckedIOException if the node cannot be reached, or answers with an error
   */
  public static @Nullable Object send(Node node, String... command) {
    if (!(node instanceof RedisServer server)) {
      throw new IllegalArgumentException(node + " is not a Redis node");
    }
    try {
      return server.call(command);
    } catch (IOException e) {
      throw new UncheckedIOException(node + ": " + e.getMessage(), e);
    }
  }

  /** Like {@link #send}, for a reply that is known not to be nil. A number is given in decimal. */
  public static String text(Node node, String... command) {
    return requireNonNull(send(node, command), "The reply is nil").toString();
  }
}
