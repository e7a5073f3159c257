package dev.locktrial.jdbc.postgres;

import dev.locktrial.jdbc.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.postgresql.PGConnection;

/** A session that has found out what kind of PostgreSQL server it leads to. */
public final class PostgresSession extends Session {
  private static final String FACTS =
      "select pg_is_in_recovery(), pg_backend_pid(), not exists (select from pg_stat_ssl where pid = pg_backend_pid() and not ssl)";

  private record Facts(boolean standby, int pid, boolean tls) {}

  public final PGConnection driver;
  public final boolean isBehindPooler;

  /** If so, a call can take twice its time-out: closing a TLS socket waits for the peer again. */
  public final boolean mayUseTls;

  final boolean isStandby;

  PostgresSession(Connection connection, Duration timeout) throws SQLException {
    super(connection);
    try {
      driver = connection.unwrap(PGConnection.class);
      setTimeout(timeout);
      Facts facts =
          query(FACTS, (row, _) -> new Facts(row.getBoolean(1), row.getInt(2), row.getBoolean(3)));
      isStandby = facts.standby;
      // A pooler greets its clients with a process id of its own making.
      isBehindPooler = facts.pid != driver.getBackendPID();
      mayUseTls = facts.tls || isBehindPooler;
      if (isBehindPooler) {
        driver.setPrepareThreshold(0);
      }
    } catch (SQLException | RuntimeException e) {
      abort();
      throw e;
    }
  }
}
