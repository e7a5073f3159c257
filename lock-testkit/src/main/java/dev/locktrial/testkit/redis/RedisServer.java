package dev.locktrial.testkit.redis;

import dev.locktrial.support.Resources;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.process.ExitCleanup;
import dev.locktrial.testkit.process.Lazy;
import dev.locktrial.testkit.process.Platform;
import dev.locktrial.testkit.proxy.Tls;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.FileBackup;
import dev.locktrial.testkit.server.Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Redis process. Subclasses add the lines of configuration that give it a role. */
public class RedisServer extends Server implements FileBackup.Source {
  private static final Lazy<Path> BINARY = new Lazy<>(RedisServer::unpack);

  private static final String SNAPSHOT = "dump.rdb";
  private static final String RESTORED_SNAPSHOT = "restored.rdb";

  RedisServer(ClusterContext context, String name) throws IOException {
    super(context, name);
  }

  /** The lines of configuration, beside those for the network, as they should be at this start. */
  List<String> configuration() throws IOException {
    List<String> lines = new ArrayList<>(List.of("save \"\""));
    if (options.persistence()) {
      lines.addAll(List.of("appendonly yes", "appendfsync always"));
    } else {
      // A full sync writes this file, even with saving off.
      Files.deleteIfExists(directory.resolve(SNAPSHOT));
      if (Files.exists(directory.resolve(RESTORED_SNAPSHOT))) {
        Files.move(directory.resolve(RESTORED_SNAPSHOT), directory.resolve(SNAPSHOT));
      }
    }
    lines.addAll(role());
    options
        .settings()
        .forEach((name, value) -> lines.add(name + " " + (value.isEmpty() ? quote(value) : value)));
    return lines;
  }

  List<String> role() throws IOException {
    return List.of();
  }

  List<String> arguments() {
    return List.of();
  }

  @Override
  protected final List<String> prepare() throws IOException {
    List<String> lines = new ArrayList<>(List.of("bind " + Port.HOST));
    if (options.tls()) {
      Tls tls = Tls.get();
      lines.add(
          """
          port 0
          tls-port %1$s
          tls-cert-file %2$s
          tls-key-file %3$s
          tls-ca-cert-file %2$s
          tls-auth-clients no
          tls-replication yes\
          """
              .formatted(
                  address().port(), quote(tls.certificate.toString()), quote(tls.key.toString())));
    } else {
      lines.add("port " + address().port());
    }
    options.password().ifPresent(password -> lines.add("requirepass " + quote(password)));
    lines.addAll(configuration());
    Path file =
        Directories.writePrivate(directory.resolve("redis.conf"), String.join("\n", lines) + "\n");
    return Stream.concat(Stream.of(BINARY.get().toString(), file.toString()), arguments().stream())
        .toList();
  }

  @Override
  protected boolean answers() throws IOException {
    return text("PING").equals("PONG");
  }

  @Override
  protected final String version() throws IOException {
    // Valkey gives the Redis that it is compatible with, and then its own version.
    return text("INFO", "server")
        .replaceFirst("(?s).*(?:redis|(valkey))_version:(\\S+).*", "$1 $2")
        .strip();
  }

  @Override
  public final long moveExpiries(Duration jump) {
    String script = Resources.text(RedisServer.class, "move-expiries.lua");
    return Long.parseLong(
        RedisCommand.text(this, "EVAL", script, "0", Long.toString(jump.toMillis())));
  }

  @Override
  public final void saveTo(Path copy) throws IOException {
    if (!isAwake()) {
      throw new IOException(this + " is not running");
    }
    // Redis refuses to save while it writes a snapshot for a replica.
    context.await(this + " to save a snapshot", () -> text("SAVE").equals("OK"));
    Files.copy(directory.resolve(SNAPSHOT), copy);
  }

  @Override
  public final void loadFrom(Path copy) throws IOException {
    // With persistence Redis reads only its append-only file, which may begin with a snapshot.
    Directories.delete(directory.resolve("appendonlydir"));
    Path target = directory.resolve(options.persistence() ? "appendonly.aof" : RESTORED_SNAPSHOT);
    Files.copy(copy, target, StandardCopyOption.REPLACE_EXISTING);
  }

  public final @Nullable Object call(String... command) throws IOException {
    return RedisProtocol.exchange(address(), options, List.of(List.of(command)));
  }

  final String text(String... command) throws IOException {
    return String.valueOf(call(command));
  }

  /** For a Cluster node or a sentinel. */
  final String id() {
    return "%040x".formatted(address().port());
  }

  static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static Path unpack() throws IOException {
    String own = System.getProperty(Clusters.REDIS_SERVER);
    if (own != null) {
      return Path.of(own).toAbsolutePath();
    }
    String resource =
        "redis-server-7.0.15-" + Platform.os() + (Platform.isArm() ? "-arm64" : "-amd64");
    Path binary = ExitCleanup.get().newDirectory("redis-binary").resolve("redis-server");
    try (InputStream in = Platform.binary(resource, "org.signal:embedded-redis")) {
      Files.copy(in, binary);
    }
    return Files.setPosixFilePermissions(binary, PosixFilePermissions.fromString("rwx------"));
  }
}
