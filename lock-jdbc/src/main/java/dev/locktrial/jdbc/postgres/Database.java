package dev.locktrial.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import javax.sql.DataSource;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/** Opens connections to a lock URL. Options go as properties, because the driver logs its URL. */
public final class Database {
  /** The first version with {@code idle_session_timeout}, which advisory locks need. */
  public static final int OLDEST_FOR_ADVISORY_LOCKS = 140_000;

  static final int DEFAULT_PORT = 5432;

  private final String url;
  private final int hosts;
  private final Properties properties = new Properties();

  public Database(LockUrl lockUrl) {
    this(lockUrl, lockUrl.addresses(DEFAULT_PORT));
  }

  private Database(LockUrl lockUrl, List<Address> addresses) {
    hosts = addresses.size();
    url =
        addresses.stream().map(Address::toString).collect(joining(",", "jdbc:postgresql://", "/"))
            + URLEncoder.encode(lockUrl.path(), UTF_8);
    PGProperty.APPLICATION_NAME.set(properties, "locktrial");
    PGProperty.TARGET_SERVER_TYPE.set(properties, "primary");
    PGProperty.TCP_KEEP_ALIVE.set(properties, true);
    PGProperty.CANCEL_SIGNAL_TIMEOUT.set(properties, 1);
    lockUrl.options().entrySet().stream()
        .filter(option -> PGProperty.forName(option.getKey()) != null)
        .forEach(option -> properties.setProperty(option.getKey(), option.getValue()));
  }

  /** Opens a connection to one of a URL's servers, whether it is a primary or a standby. */
  static PostgresSession openOne(LockUrl lockUrl, Address server, Duration timeout)
      throws SQLException {
    Database one = new Database(lockUrl, List.of(server));
    PGProperty.TARGET_SERVER_TYPE.set(one.properties, "any");
    return new PostgresSession(one.dataSource(timeout).getConnection(), timeout);
  }

  /** Every option of the JDBC driver, and the given ones. */
  public static Set<String> driverOptionsAnd(String... more) {
    Set<String> options = new HashSet<>(List.of(more));
    for (PGProperty property : PGProperty.values()) {
      options.add(property.getName());
    }
    return options;
  }

  /** Opens a connection for long use. It is not pooled, so no pool's back-off delays a failover. */
  public PostgresSession open(Duration timeout) throws SQLException {
    return openPrimary(dataSource(timeout), timeout);
  }

  /** Opens a connection that only listens. A socket factory of the user's own takes precedence. */
  public PostgresSession openListener(Duration timeout) throws SQLException {
    Properties defaults = new Properties();
    PGProperty.SOCKET_FACTORY.set(defaults, PromptSockets.class.getName());
    return openPrimary(dataSource(timeout, defaults), timeout);
  }

  public DataSource dataSource(Duration timeout) {
    return dataSource(timeout, new Properties());
  }

  private DataSource dataSource(Duration timeout, Properties defaults) {
    int seconds = (int) Math.max(1, timeout.toSeconds() / hosts);
    PGProperty.CONNECT_TIMEOUT.set(defaults, seconds);
    PGProperty.SOCKET_TIMEOUT.set(defaults, seconds);
    defaults.putAll(properties);
    return new SimpleDriverDataSource(new Driver(), url, defaults);
  }

  private static PostgresSession openPrimary(DataSource source, Duration timeout)
      throws SQLException {
    PostgresSession session = new PostgresSession(source.getConnection(), timeout);
    if (session.isStandby) {
      session.abort();
      throw new SQLException("the server is a standby, and locks need the primary");
    }
    return session;
  }
}
