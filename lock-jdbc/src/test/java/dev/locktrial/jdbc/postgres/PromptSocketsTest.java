package dev.locktrial.jdbc.postgres;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.url.LockUrl;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Fails if a new driver looks for further notifications in a way that our sockets do not cut short.
 */
@Tag("servers")
class PromptSocketsTest {
  private static final Duration DRIVERS_WAIT = Duration.ofMillis(1);

  /** The driver's wait slows every delivery and load only some, so the fastest one is judged. */
  @Test
  void aNotificationIsDeliveredWithoutWaitingForAnother() throws SQLException {
    try (Cluster postgres = Clusters.postgres()) {
      Database database = new Database(new LockUrl(postgres.url(), Map.of()));
      try (PostgresSession listener = database.openListener(PATIENCE);
          PostgresSession sender = database.open(PATIENCE)) {
        listener.execute("listen news");
        long fastest = Long.MAX_VALUE;
        for (int i = 0; i < 2000 && fastest >= DRIVERS_WAIT.toNanos(); i++) {
          sender.execute("notify news");
          long start = System.nanoTime();
          var delivered = listener.driver.getNotifications(0);
          fastest = Math.min(fastest, System.nanoTime() - start);
          assertThat(delivered).hasSize(1);
        }
        assertThat(Duration.ofNanos(fastest)).isLessThan(DRIVERS_WAIT);
      }
    }
  }
}
