package dev.locktrial.redis.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * One blocking connection. It owns its socket, so that another thread can close it, and so that
 * Jedis can never reconnect unseen: {@code WAIT} is only of use on the connection that wrote.
 */
public final class RedisConnection implements AutoCloseable {
  private static final String OLD_JEDIS =
      "lock-redis needs Jedis 8, and an older one is on the class path (on Spring Boot 3, set the Maven property jedis.version)";

  public final Address address;
  private final Socket socket;
  private final Connection connection;

  private RedisConnection(Address address, Socket socket, Connection connection) {
    this.address = address;
    this.socket = socket;
    this.connection = connection;
  }

  static RedisConnection open(Address address, ConnectionOptions options, Duration timeout)
      throws IOException {
    Socket socket = null;
    try {
      socket = connect(address, millis(timeout));
      Socket transport = options.tls() == null ? socket : options.tls().secure(socket, address);
      JedisClientConfig config =
          DefaultJedisClientConfig.builder()
              .serverDefaultProtocol()
              .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
              .timeoutMillis(millis(timeout))
              .user(options.user())
              .password(options.password())
              .database(options.database())
              .build();
      return new RedisConnection(address, socket, new Connection(() -> transport, config));
    } catch (IOException | JedisException | NoSuchMethodError e) {
      if (socket != null) {
        socket.close();
      }
      // If the NoSuchMethodError were the cause, Spring Boot would print its own analysis of it in
      // place of this remedy.
      throw e instanceof NoSuchMethodError
          ? new IOException(OLD_JEDIS)
          : new IOException("cannot connect to " + address, e);
    }
  }

  /** Sets how long each reply may take. Zero means no limit. */
  public void setTimeout(Duration timeout) {
    connection.setSoTimeout(timeout.isZero() ? 0 : millis(timeout));
  }

  public Object call(Protocol.Command command, String... arguments) {
    return call(new CommandArguments(command).addObjects((Object[]) arguments));
  }

  public Object call(CommandArguments command) {
    return Objects.requireNonNullElse(connection.executeCommand(command), List.of());
  }

  /** Sends the command for each key in one round trip. A key of the wrong type gives an error. */
  public List<Object> callEach(Protocol.Command command, List<String> keys) {
    keys.forEach(key -> connection.sendCommand(command, key));
    List<Object> replies = connection.getMany(keys.size());
    for (Object reply : replies) {
      if (reply instanceof JedisException refusal
          && !String.valueOf(refusal.getMessage()).startsWith("WRONGTYPE")) {
        throw refusal;
      }
    }
    return replies;
  }

  /** Gives the keys that pass a filter of {@code SCAN}, a page at a time. Some may come twice. */
  public void scan(String filter, String value, Consumer<List<String>> page) {
    String cursor = "0";
    do {
      List<?> reply = (List<?>) call(Protocol.Command.SCAN, cursor, filter, value, "COUNT", "1000");
      cursor = text(reply.get(0));
      page.accept(((List<?>) reply.get(1)).stream().map(RedisConnection::text).toList());
    } while (!cursor.equals("0"));
  }

  public long timeMillis() {
    List<?> time = (List<?>) call(Protocol.Command.TIME);
    return Long.parseLong(text(time.get(0))) * 1000 + Long.parseLong(text(time.get(1))) / 1000;
  }

  /** Reads a message that the server sent unasked. */
  public List<?> nextMessage() {
    return (List<?>) connection.getUnflushedObject();
  }

  public static String text(Object bulk) {
    return new String((byte[]) bulk, UTF_8);
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new JedisConnectionException(e);
    }
  }

  /** A name such as {@code localhost} often has an IPv6 and an IPv4 address, and only one works. */
  private static Socket connect(Address address, int timeoutMillis) throws IOException {
    InetAddress[] candidates = InetAddress.getAllByName(address.host());
    IOException failure = null;
    for (InetAddress candidate : candidates) {
      Socket socket = new Socket();
      try {
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setSoTimeout(timeoutMillis);
        socket.connect(
            new InetSocketAddress(candidate, address.port()),
            Math.max(250, timeoutMillis / candidates.length));
        return socket;
      } catch (IOException e) {
        socket.close();
        failure = e;
      }
    }
    throw Objects.requireNonNull(failure);
  }

  private static int millis(Duration timeout) {
    return (int) Math.max(1, timeout.toMillis());
  }
}
