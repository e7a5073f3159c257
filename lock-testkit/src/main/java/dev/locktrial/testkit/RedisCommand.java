package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.locktrial.url.Address;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one command straight to a Redis node, past every proxy, with its password and TLS. */
public final class RedisCommand {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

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

  /** Sends commands on one connection, and gives the last reply. */
  static @Nullable Object exchange(
      Address address, ServerOptions options, List<List<String>> commands) throws IOException {
    List<List<String>> all = new ArrayList<>(commands);
    options.password().ifPresent(password -> all.add(0, List.of("AUTH", password)));
    try (Socket socket = Tls.connect(address, options.tls(), TIMEOUT)) {
      socket
          .getOutputStream()
          .write(all.stream().map(RedisCommand::encode).collect(joining()).getBytes(UTF_8));
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      Object reply = null;
      for (int i = 0; i < all.size(); i++) {
        reply = read(in);
      }
      return reply;
    }
  }

  private static String encode(List<String> command) {
    return command.stream()
        .map(word -> "$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n")
        .collect(joining("", "*" + command.size() + "\r\n", ""));
  }

  private static @Nullable Object read(DataInputStream in) throws IOException {
    int type = in.readByte();
    String line = readLine(in);
    return switch (type) {
      case '+' -> line;
      case ':' -> Long.valueOf(line);
      case '$' -> line.equals("-1") ? null : readBulk(in, Integer.parseInt(line));
      case '*' -> line.equals("-1") ? null : readArray(in, Integer.parseInt(line));
      default -> throw new IOException(line);
    };
  }

  private static String readBulk(DataInputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    readLine(in);
    return new String(bytes, UTF_8);
  }

  private static List<@Nullable Object> readArray(DataInputStream in, int size) throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      items.add(read(in));
    }
    return items;
  }

  private static String readLine(DataInputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (byte next; (next = in.readByte()) != '\r'; ) {
      line.write(next);
    }
    in.readByte();
    return line.toString(UTF_8);
  }
}
