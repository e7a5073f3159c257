package dev.locktrial.testkit.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.proxy.Tls;
import dev.locktrial.url.Address;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A minimal Redis client, so that the kit needs no client library. */
final class RedisProtocol {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private RedisProtocol() {}

  /** Sends commands on one connection, and gives the last reply. */
  static @Nullable Object exchange(
      Address address, ServerOptions options, List<List<String>> commands) throws IOException {
    List<List<String>> all = new ArrayList<>(commands);
    options.password().ifPresent(password -> all.addFirst(List.of("AUTH", password)));
    try (Socket socket = Tls.connect(address, options.tls(), TIMEOUT)) {
      socket
          .getOutputStream()
          .write(all.stream().map(RedisProtocol::encode).collect(joining()).getBytes(UTF_8));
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
