package dev.locktrial.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One connection in auto-commit mode. Only {@link #abort} may be called during another call. */
public class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private final Connection connection;
  private final JdbcTemplate jdbc;

  public Session(Connection connection) {
    this.connection = connection;
    this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, false));
  }

  /** Makes a statement fail if the server answers it with a warning. */
  public void failOnWarnings() {
    jdbc.setIgnoreWarnings(false);
  }

  /** Limits the wait for each reply, unless zero. Unlike a query time-out, it sends no cancel. */
  public void setTimeout(Duration timeout) throws SQLException {
    int millis = timeout.isZero() ? 0 : (int) Math.max(1, timeout.toMillis());
    connection.setNetworkTimeout(Runnable::run, millis);
  }

  /** Returns the only row, as the mapper reads it. */
  public <T> T query(String sql, RowMapper<T> mapper, Object... arguments) throws SQLException {
    try {
      return Objects.requireNonNull(jdbc.queryForObject(sql, mapper, arguments));
    } catch (DataAccessException e) {
      throw driverFailure(e);
    }
  }

  /** Returns the only column of the only row. */
  public String text(String sql) throws SQLException {
    return query(sql, (row, _) -> row.getString(1));
  }

  public long number(String sql) throws SQLException {
    return query(sql, (row, _) -> row.getLong(1));
  }

  public <T> List<T> list(String sql, RowMapper<T> mapper, Object... arguments)
      throws SQLException {
    try {
      return jdbc.query(sql, mapper, arguments);
    } catch (DataAccessException e) {
      throw driverFailure(e);
    }
  }

  public void execute(String sql) throws SQLException {
    try {
      jdbc.execute(sql);
    } catch (DataAccessException e) {
      throw driverFailure(e);
    }
  }

  /** Tells the server first, so that it logs no broken connection. */
  @Override
  public void close() throws SQLException {
    connection.close();
  }

  /** Closes the socket at once, which also ends a call that is waiting on it. */
  public void abort() {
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

  /** Unwraps the driver's exception, because Spring's message starts with the whole SQL text. */
  private static SQLException driverFailure(DataAccessException e) {
    return e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getMessage(), e);
  }
}
