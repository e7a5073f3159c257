package dev.locktrial.testkit;

import static dev.locktrial.testkit.PostgresClusterTest.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PgBouncerTest {
  @Test
  void twoClientsShareOneServerSession() throws SQLException {
    assumeTrue(PgBouncer.isInstalled());
    try (Cluster cluster =
            Clusters.postgres(ServerOptions.defaults().withPassword("secret").withTls());
        PgBouncer pooler = PgBouncer.inTransactionMode(cluster);
        Connection first = DriverManager.getConnection(pooler.url() + "&password=secret");
        Connection second = DriverManager.getConnection(pooler.url() + "&password=secret")) {
      assertThat(query(first, "SELECT pg_backend_pid()"))
          .isEqualTo(query(second, "SELECT pg_backend_pid()"));
    }
  }
}
