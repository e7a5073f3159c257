package dev.locktrial.testkit.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.process.Platform;
import dev.locktrial.testkit.proxy.Tls;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.FileBackup;
import dev.locktrial.testkit.server.Server;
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
public final class ZooKeeperServer extends Server implements FileBackup.Source {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final String MODE = "Mode: ";

  /** The folder in which ZooKeeper keeps its snapshots and logs. */
  private static final String DATA = "version-2";

  private final Consumer<ZooKeeperServer> rejoin;
  private final Map<String, String> peers = new LinkedHashMap<>();

  /** After a restart, {@code rejoin} waits for the server to be a member again. */
  ZooKeeperServer(ClusterContext context, int id, Consumer<ZooKeeperServer> rejoin)
      throws IOException {
    super(context, "zookeeper-" + id);
    this.rejoin = rejoin;
    Files.writeString(directory.resolve("myid"), Integer.toString(id));
  }

  /** Says where this server reaches a member of its ensemble, or listens if that is itself. */
  void addPeer(int id, Address quorum, Address election) {
    peers.put("server." + id, quorum + ":" + election.port());
  }

  /** {@code leader}, {@code follower} or {@code standalone}; empty while it does not serve. */
  public String mode() throws IOException {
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
  protected boolean answers() throws IOException {
    return !status(MODE).isEmpty();
  }

  @Override
  protected String version() throws IOException {
    return status("Zookeeper version: ").replaceFirst(".*?(\\d[\\d.]*).*", "$1");
  }

  @Override
  protected List<String> prepare() throws IOException {
    List<String> command = new ArrayList<>(List.of(Platform.jdkTool("java"), "-Xmx128m"));
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-Djava.io.tmpdir=" + directory, "-Dzookeeper.jmx.log4j.disable=true"));
    command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    if (options.password().isPresent()) {
      String login =
          "Server { org.apache.zookeeper.server.auth.DigestLoginModule required user_locktrial=\"%s\"; };"
              .formatted(options.password().get().replace("\\", "\\\\").replace("\"", "\\\""));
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
            ZooKeeperClassPath.JARS.get(),
            "org.apache.zookeeper.server." + main,
            file.toString()));
    return command;
  }

  private Properties configuration() {
    Properties settings = new Properties();
    settings.put("dataDir", directory.toString());
    settings.put("tickTime", "250");
    settings.put("initLimit", "40");
    settings.put("syncLimit", "12");
    settings.put("maxSessionTimeout", "600000");
    settings.put("maxClientCnxns", "0");
    settings.put("admin.enableServer", "false");
    settings.put("4lw.commands.whitelist", "*");
    settings.put("preAllocSize", "4096");
    // A server that was cut off would otherwise ask for a leader only once a minute.
    settings.put("fastleader.maxNotificationInterval", "800");
    String port = options.tls() ? "secureClientPort" : "clientPort";
    settings.put(port, Integer.toString(address().port()));
    settings.put(port + "Address", Port.HOST);
    if (options.tls()) {
      settings.put("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory");
      settings.put("ssl.keyStore.location", Tls.get().keyStore.toString());
      settings.put("ssl.keyStore.password", Tls.STORE_PASSWORD);
      settings.put("ssl.clientAuth", "none");
    }
    if (options.password().isPresent()) {
      settings.put(
          "authProvider.sasl", "org.apache.zookeeper.server.auth.SASLAuthenticationProvider");
      settings.put("enforce.auth.enabled", "true");
      settings.put("enforce.auth.schemes", "sasl");
      // FIPS mode is on by default, and rules out DIGEST-MD5.
      settings.put("fips-mode", "false");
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
