package dev.locktrial.jdbc;

import dev.locktrial.spi.Subscriber;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.postgresql.PGNotification;

/** Listens on the channel on which the procedure names this service's claims to wake. */
final class Notifications implements Subscriber.Feed {
  private final Session session;

  private Notifications(Session session) {
    this.session = session;
  }

  static Notifications open(Database database, String serviceId, Duration timeout)
      throws SQLException {
    Session session = database.openListener(timeout);
    try {
      session.execute("listen locktrial_" + serviceId);
      session.setTimeout(Duration.ZERO);
      return new Notifications(session);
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
