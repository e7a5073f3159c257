package dev.locktrial.testkit.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.support.Resources;
import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.process.Unprivileged;
import dev.locktrial.testkit.proxy.Interceptor;
import dev.locktrial.testkit.proxy.Tls;
import dev.locktrial.testkit.proxy.Upstream;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL server, which is a primary or follows another. */
public final class PostgresServer extends Server {
  private static final int SEGMENT_LINE = 6;

  public final Path data;

  /** Where a standby reaches this server. */
  final FaultProxy peerProxy;

  private final Consumer<PostgresServer> starter;
  private volatile @Nullable PostgresServer following;
  private volatile boolean waitsForStandby;

  /** {@code starter} restarts a killed server, because only the cluster knows its role. */
  PostgresServer(ClusterContext context, String name, Consumer<PostgresServer> starter)
      throws IOException {
    super(context, name);
    this.starter = starter;
    data = directory.resolve("data");
    peerProxy =
        context.newProxy(
            Upstream.intercepted(address(), () -> Interceptor.joining(isolation), false));
  }

  /** Makes a new database, with the password set before any client can connect. */
  void initialize() throws IOException {
    PostgresInstallation installation = PostgresInstallation.get();
    Directories.copy(installation.template(), data, file -> true);
    if (options.password().isPresent()) {
      String sql =
          "ALTER ROLE postgres PASSWORD '" + options.password().get().replace("'", "''") + "'\n";
      ChildProcess.run(
          Unprivileged.command(
              installation.postgres(),
              "--single",
              "-F",
              "-D",
              data.toString(),
              "-c",
              "exit_on_error=on",
              "postgres"),
          new ByteArrayInputStream(sql.getBytes(UTF_8)));
    }
  }

  /** Makes a stopped server, whose data is a copy of the primary's, its standby. */
  void follow(PostgresServer primary) throws IOException {
    following = primary;
    waitsForStandby = false;
    Unprivileged.write(data.resolve("standby.signal"), "");
  }

  boolean follows(PostgresServer primary) {
    return primary.equals(following);
  }

  void promote() {
    context.await(
        this + " to be promoted", () -> isTrue("SELECT NOT pg_is_in_recovery() OR pg_promote()"));
    following = null;
  }

  /** Makes commits wait for a standby from now on, also after a restart. */
  void waitForStandby() {
    waitsForStandby = true;
    context.await(
        this + " to have a synchronous standby",
        () -> {
          writeConfiguration();
          return isTrue("SELECT pg_reload_conf()")
              && isTrue("SELECT count(*) > 0 FROM pg_stat_replication WHERE sync_state = 'sync'");
        });
  }

  @Override
  public void start() {
    if (!isRunning()) {
      starter.accept(this);
    }
  }

  @Override
  protected List<String> prepare() throws IOException {
    writeConfiguration();
    String method = options.password().isPresent() ? "scram-sha-256" : "trust";
    Unprivileged.write(
        data.resolve("pg_hba.conf"),
        """
        %s all all 127.0.0.1/32 %s
        host replication postgres 127.0.0.1/32 %s
        """
            .formatted(options.tls() ? "hostssl" : "host", method, method));
    if (options.tls()) {
      Unprivileged.write(data.resolve("server.crt"), Files.readString(Tls.get().certificate));
      Unprivileged.write(data.resolve("server.key"), Files.readString(Tls.get().key));
    }
    return Unprivileged.command(PostgresInstallation.get().postgres(), "-D", data.toString());
  }

  @Override
  protected boolean answers() throws SQLException {
    return isTrue("SELECT true");
  }

  @Override
  protected String version() throws SQLException {
    return text("SHOW server_version");
  }

  @Override
  public long moveExpiries(Duration jump) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(Resources.text(PostgresServer.class, "move-expiries.sql"));
      ResultSet moved =
          statement.executeQuery("SELECT pg_temp.move_expiries(" + jump.toMillis() + ")");
      return moved.next() ? moved.getLong(1) : 0;
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot move the timestamps on " + this, e);
    }
  }

  /** Removes the System V segment that the server would have removed if it had not been killed. */
  @Override
  protected void cleanUpAfterKill() {
    Path pidFile = data.resolve("postmaster.pid");
    try {
      List<String> lines = Files.readAllLines(pidFile, ISO_8859_1);
      Files.delete(pidFile);
      if (lines.size() > SEGMENT_LINE) {
        String keyAndId = lines.get(SEGMENT_LINE).strip();
        ChildProcess.run(List.of("ipcrm", "-m", keyAndId.substring(keyAndId.lastIndexOf(' ') + 1)));
      }
    } catch (IOException expected) {
      // The server ended in good order, or was killed before it made the segment.
    }
  }

  Connection connect() throws SQLException {
    return connect("postgres");
  }

  private Connection connect(String database) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", "postgres");
    options.password().ifPresent(password -> properties.setProperty("password", password));
    properties.setProperty("sslmode", options.tls() ? "require" : "disable");
    properties.setProperty("socketTimeout", "60");
    return DriverManager.getConnection(
        "jdbc:postgresql://" + address() + "/" + database, properties);
  }

  void execute(String database, String sql) throws SQLException {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  boolean isTrue(String query) throws SQLException {
    return text(query).equals("t");
  }

  String text(String query) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      return row.next() ? String.valueOf(row.getString(1)) : "";
    }
  }

  private void writeConfiguration() throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("listen_addresses", Port.HOST);
    settings.put("port", Integer.toString(address().port()));
    settings.put("unix_socket_directories", "");
    settings.put("ssl", options.tls() ? "on" : "off");
    settings.put("shared_buffers", "32MB");
    // The default leaves files in /dev/shm when the server is killed.
    settings.put("dynamic_shared_memory_type", "mmap");
    // A standby that was away must still find the log that it missed.
    settings.put("wal_keep_size", "1GB");
    settings.put("wal_retrieve_retry_interval", "100ms");
    settings.put("synchronous_standby_names", waitsForStandby ? "*" : "");
    PostgresServer primary = following;
    if (primary != null) {
      String password =
          options
              .password()
              .map(text -> " password='" + text.replace("\\", "\\\\").replace("'", "\\'") + "'")
              .orElse("");
      settings.put(
          "primary_conninfo",
          "host=%s port=%s user=postgres%s"
              .formatted(Port.HOST, primary.peerProxy.address().port(), password));
    }
    settings.putAll(options.settings());
    StringBuilder text = new StringBuilder();
    settings.forEach((name, value) ->
        text.append(name + " = '" + value.replace("\\", "\\\\").replace("'", "''") + "'\n"));
    Unprivileged.write(data.resolve("postgresql.conf"), text.toString());
  }
}
