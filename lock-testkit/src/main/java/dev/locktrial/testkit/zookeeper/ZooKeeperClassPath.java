package dev.locktrial.testkit.zookeeper;

import static java.util.stream.Collectors.joining;

import dev.locktrial.testkit.process.Lazy;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The few jars of this JVM that a ZooKeeper server needs. A short class path starts faster. */
final class ZooKeeperClassPath {
  /** One class from each jar. */
  private static final List<String> REQUIRED =
      List.of(
          "org.apache.zookeeper.server.ZooKeeperServerMain",
          "org.apache.jute.Record",
          "org.slf4j.Logger",
          "com.codahale.metrics.Reservoir",
          "org.xerial.snappy.SnappyInputStream",
          "org.apache.commons.io.IOUtils",
          "io.netty.handler.ssl.SslContext",
          "io.netty.util.AttributeKey",
          "io.netty.buffer.ByteBuf",
          "io.netty.channel.Channel",
          "io.netty.handler.codec.ByteToMessageDecoder",
          "io.netty.resolver.AddressResolver",
          "io.netty.channel.epoll.Epoll",
          "io.netty.channel.unix.UnixChannel");

  /** Optional. Without a logger, a server that fails to start does not say why. */
  private static final String LOGGER = "org.slf4j.simple.SimpleLogger";

  static final Lazy<String> JARS = new Lazy<>(ZooKeeperClassPath::find);

  private ZooKeeperClassPath() {}

  private static String find() {
    Stream<String> required =
        REQUIRED.stream()
            .map(name ->
                jarOf(name)
                    .orElseThrow(() ->
                        new IllegalStateException(
                            "A ZooKeeper server needs " + name + " on the class path")));
    return Stream.concat(required, jarOf(LOGGER).stream())
        .distinct()
        .collect(joining(File.pathSeparator));
  }

  private static Optional<String> jarOf(String className) {
    try {
      Class<?> type = Class.forName(className, false, ZooKeeperClassPath.class.getClassLoader());
      return Optional.of(
          Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    } catch (ClassNotFoundException | URISyntaxException e) {
      return Optional.empty();
    }
  }
}
