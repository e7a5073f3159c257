package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.url.Address;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;

/** A ZooKeeper server in a JVM of its own. */
final class ZooKeeperServer extends Server implements FileBackup.Source {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final String MODE = "Mode: ";

  /** The folder in which ZooKeeper keeps its snapshots and logs. */
  private static final String DATA = "version-2";

  private final ServerOptions options;
  private final Consumer<ZooKeeperServer> rejoin;
  private final Map<String, String> peers = new LinkedHashMap<>();

  /** After a restart, {@code rejoin} waits for the server to be a member again. */
  ZooKeeperServer(Site site, int id, ServerOptions options, Consumer<ZooKeeperServer> rejoin)
      throws IOException {
    super(site, "zookeeper-" + id);
    this.options = options;
    this.rejoin = rejoin;
    Files.writeString(directory.resolve("myid"), Integer.toString(id));
  }

  /** Says where this server reaches a member of its ensemble, or listens if that is itself. */
  void addPeer(int id, Address quorum, Address election) {
    peers.put("server." + id, quorum + ":" + election.port());
  }

  /** {@code leader}, {@code follower} or {@code standalone}; empty while it does not serve. */
  String mode() throws IOException {
    String status = status(MODE);
    return status.startsWith(MODE) ? status.substring(MODE.length()) : "";
  }

  @Override
  public void start() {
    if (!isRunning()) {
      super.start();
      rejoin.accept(this);
    }
  }

  @Override
  public void saveTo(Path copy) throws IOException {
    Directories.copy(directory.resolve(DATA), copy, file -> true);
  }

  @Override
  public void loadFrom(Path copy) throws IOException {
    Directories.delete(directory.resolve(DATA));
    Directories.copy(copy, directory.resolve(DATA), file -> true);
  }

  @Override
  boolean answers() throws IOException {
    return !status(MODE).isEmpty();
  }

  @Override
  String version() throws IOException {
    return status("Zookeeper version: ").replaceFirst(".*?(\\d[\\d.]*).*", "$1");
  }

  @Override
  List<String> prepare() throws IOException {
    List<String> command = new ArrayList<>(List.of(Platform.jdkTool("java"), "-Xmx128m"));
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-Djava.io.tmpdir=" + directory, "-Dzookeeper.jmx.log4j.disable=true"));
    command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    if (options.password().isPresent()) {
      String login =
          "Server { org.apache.zookeeper.server.auth.DigestLoginModule required user_locktrial=%s; };"
              .formatted(RedisServer.quote(options.password().get()));
      command.add(
          "-Djava.security.auth.login.config="
              + Directories.writePrivate(directory.resolve("jaas.conf"), login));
    }
    StringWriter text = new StringWriter();
    configuration().store(text, null);
    Path file = Directories.writePrivate(directory.resolve("zoo.cfg"), text.toString());
    String main = peers.isEmpty() ? "ZooKeeperServerMain" : "quorum.QuorumPeerMain";
    command.addAll(
        List.of(
            "-cp",
            ZooKeeperClassPath.get(),
            "org.apache.zookeeper.server." + main,
            file.toString()));
    return command;
  }

  private Properties configuration() {
    Properties settings = new Properties();
    settings.setProperty("dataDir", directory.toString());
    settings.setProperty("tickTime", "250");
    settings.setProperty("initLimit", "40");
    settings.setProperty("syncLimit", "12");
    settings.setProperty("maxSessionTimeout", "600000");
    settings.setProperty("maxClientCnxns", "0");
    settings.setProperty("admin.enableServer", "false");
    settings.setProperty("4lw.commands.whitelist", "*");
    settings.setProperty("preAllocSize", "4096");
    // A server that was cut off would otherwise ask for a leader only once a minute.
    settings.setProperty("fastleader.maxNotificationInterval", "800");
    String port = options.tls() ? "secureClientPort" : "clientPort";
    settings.setProperty(port, Integer.toString(address().port()));
    settings.setProperty(port + "Address", Port.HOST);
    if (options.tls()) {
      settings.setProperty(
          "serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory");
      settings.setProperty("ssl.keyStore.location", Tls.get().keyStore.toString());
      settings.setProperty("ssl.keyStore.password", Tls.STORE_PASSWORD);
      settings.setProperty("ssl.clientAuth", "none");
    }
    if (options.password().isPresent()) {
      settings.setProperty(
          "authProvider.sasl", "org.apache.zookeeper.server.auth.SASLAuthenticationProvider");
      settings.setProperty("enforce.auth.enabled", "true");
      settings.setProperty("enforce.auth.schemes", "sasl");
      // FIPS mode is on by default, and rules out DIGEST-MD5.
      settings.setProperty("fips-mode", "false");
    }
    settings.putAll(peers);
    settings.putAll(options.settings());
    return settings;
  }

  private String status(String field) throws IOException {
    try (Socket socket = Tls.connect(address(), options.tls(), TIMEOUT)) {
      socket.getOutputStream().write("srvr".getBytes(UTF_8));
      // Not read to the end, because a server that is still starting may never close.
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.startsWith(field) || line.contains("not currently serving")) {
          return line;
        }
      }
      return "";
    }
  }
}
