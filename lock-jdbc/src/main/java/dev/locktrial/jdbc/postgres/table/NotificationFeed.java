package dev.locktrial.jdbc.postgres.table;

import dev.locktrial.jdbc.postgres.Database;
import dev.locktrial.jdbc.postgres.PostgresSession;
import dev.locktrial.spi.Subscriber;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.postgresql.PGNotification;

/** Listens on the channel on which the procedure names this service's claims to wake. */
record NotificationFeed(PostgresSession session) implements Subscriber.Feed {
  static NotificationFeed open(Database database, String serviceId, Duration timeout)
      throws SQLException {
    PostgresSession session = database.openListener(timeout);
    try {
      session.execute("listen locktrial_" + serviceId);
      session.setTimeout(Duration.ZERO);
      return new NotificationFeed(session);
    } catch (SQLException e) {
      session.abort();
      throw e;
    }
  }

  @Override
  public List<String> next() throws SQLException {
    return Arrays.stream(session.driver.getNotifications(0))
        .map(PGNotification::getParameter)
        .toList();
  }

  @Override
  public void close() {
    session.abort();
  }
}
