package dev.locktrial.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One connection in auto-commit mode. Only {@link #abort} may be called during another call. */
final class Session {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  final PGConnection driver;
  private final Connection connection;
  private final JdbcTemplate jdbc;
  private boolean standby;
  private boolean behindPooler;
  private boolean mayUseTls;

  Session(Connection connection) throws SQLException {
    this.connection = connection;
    this.driver = connection.unwrap(PGConnection.class);
    this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, false));
  }

  /** Wraps a new connection, or closes it if it leads to a standby. */
  static Session onPrimary(Connection connection, Duration timeout) throws SQLException {
    Session session = inAnyRole(connection, timeout);
    if (session.standby) {
      session.abort();
      throw new SQLException("the server is a standby, and locks need the primary");
    }
    return session;
  }

  static Session inAnyRole(Connection connection, Duration timeout) throws SQLException {
    record Facts(boolean standby, int pid, boolean tls) {}
    Session session = new Session(connection);
    try {
      session.setTimeout(timeout);
      Facts facts =
          session.query(
              "select pg_is_in_recovery(), pg_backend_pid(), not exists (select from pg_stat_ssl where pid = pg_backend_pid() and not ssl)",
              (row, n) -> new Facts(row.getBoolean(1), row.getInt(2), row.getBoolean(3)));
      session.standby = facts.standby;
      // A pooler greets its clients with a process id of its own making.
      session.behindPooler = facts.pid != session.driver.getBackendPID();
      session.mayUseTls = facts.tls || session.behindPooler;
      if (session.behindPooler) {
        session.driver.setPrepareThreshold(0);
      }
      return session;
    } catch (SQLException | RuntimeException e) {
      session.abort();
      throw e;
    }
  }

  boolean isStandby() {
    return standby;
  }

  boolean isBehindPooler() {
    return behindPooler;
  }

  /** If so, a call can take twice its time-out: closing a TLS socket waits for the peer again. */
  boolean mayUseTls() {
    return mayUseTls;
  }

  /** Makes a warning from the server fail the statement that drew it. */
  void failOnWarnings() {
    jdbc.setIgnoreWarnings(false);
  }

  /** Bounds each reply; zero is for ever. Unlike a query time-out, it sends no cancel request. */
  void setTimeout(Duration timeout) throws SQLException {
    int millis = timeout.isZero() ? 0 : (int) Math.max(1, timeout.toMillis());
    connection.setNetworkTimeout(Runnable::run, millis);
  }

  <T> T query(String sql, RowMapper<T> mapper, Object... arguments) throws SQLException {
    try {
      return Objects.requireNonNull(jdbc.queryForObject(sql, mapper, arguments));
    } catch (DataAccessException e) {
      throw driverFailure(e);
    }
  }

  <T> List<T> list(String sql, RowMapper<T> mapper, Object... arguments) throws SQLException {
    try {
      return jdbc.query(sql, mapper, arguments);
    } catch (DataAccessException e) {
      throw driverFailure(e);
    }
  }

  void execute(String sql) throws SQLException {
    try {
      jdbc.execute(sql);
    } catch (DataAccessException e) {
      throw driverFailure(e);
    }
  }

  /** Says goodbye first, so that the server logs no broken connection. */
  void close() throws SQLException {
    connection.close();
  }

  /** Closes the socket at once, which also ends a call that is waiting on it. */
  void abort() {
    try {
      if (!connection.isClosed()) {
        // Closing an idle TLS socket reads from it, for as long as its time-out allows.
        connection.setNetworkTimeout(Runnable::run, 1);
      }
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.debug("Could not abort a connection", e);
    }
  }

  /** Spring's wrapper puts the whole SQL text in front of the cause. */
  private static SQLException driverFailure(DataAccessException e) {
    return e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getMessage(), e);
  }
}
