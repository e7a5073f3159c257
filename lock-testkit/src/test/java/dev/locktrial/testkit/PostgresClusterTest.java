package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.testkit.process.ProcessState;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PostgresClusterTest {
  private static final String PASSWORD = "it's a \\ \"secret\"";

  @Test
  void aLaggingFailoverLosesWhatWasKeptBackAndTheOldPrimaryRejoins() throws Exception {
    try (Cluster cluster = Clusters.postgresWithStandby();
        Route route = cluster.openRoute()) {
      String url = route.url() + "&targetServerType=primary&hostRecheckSeconds=0";
      query(url, "CREATE TABLE sales AS SELECT 1 AS id");
      cluster.heal();
      cluster.replication().blackHole();
      query(url, "INSERT INTO sales VALUES (2)");
      cluster.replication().awaitHeldBytes();

      Node first = cluster.failOver();
      query(url, "INSERT INTO sales VALUES (3)");
      assertThatThrownBy(cluster::failOver).hasMessageContaining("heal()");
      first.start();
      cluster.failOver();

      assertThat(cluster.primary()).isSameAs(first);
      assertThat(query(url, "SELECT array_agg(id ORDER BY id) FROM sales")).isEqualTo("{1,3}");
    }
  }

  @Test
  void aSplitBrainHasTwoPrimariesUntilHealedAndThenASynchronousStandbyAgain() throws Exception {
    try (Cluster cluster =
        Clusters.postgresWithStandby(ServerOptions.defaults().withSynchronousStandby())) {
      String syncState = "SELECT sync_state FROM pg_stat_replication";
      assertThat(query(url(cluster.primary()), syncState)).isEqualTo("sync");

      Node old = cluster.splitBrain();
      query(url(cluster.primary()), "CREATE TABLE sales (id int)");
      assertThat(query(url(old), "SELECT pg_is_in_recovery()")).isEqualTo("f");

      cluster.heal();
      assertThat(query(url(old), "SELECT pg_is_in_recovery()")).isEqualTo("t");
      assertThat(query(url(cluster.primary()), syncState)).isEqualTo("sync");
    }
  }

  @Test
  void signalsReachTheBackendsAndARestartKeepsCommits() throws Exception {
    try (Cluster cluster =
            Clusters.postgres(ServerOptions.defaults().withSetting("work_mem", "5MB"));
        Connection connection = DriverManager.getConnection(cluster.url())) {
      query(
          connection,
          "CREATE TABLE kept AS SELECT current_setting('work_mem') || current_setting('fsync') AS settings");
      ProcessHandle backend =
          ProcessHandle.of(Long.parseLong(query(connection, "SELECT pg_backend_pid()")))
              .orElseThrow();

      cluster.primary().pause();
      assertThat(ProcessState.of(backend)).isEqualTo(ProcessState.STOPPED);
      cluster.primary().resume();
      assertThat(query(connection, "SELECT 1")).isEqualTo("1");
      cluster.primary().kill();
      assertThat(ProcessState.of(backend)).isEqualTo(ProcessState.ENDED);

      cluster.primary().start();
      assertThat(query(cluster.url(), "SELECT settings FROM kept")).isEqualTo("5MBon");
    }
  }

  @Test
  void thePasswordAndTlsAreRequired() throws Exception {
    try (Cluster cluster =
        Clusters.postgresWithStandby(ServerOptions.defaults().withPassword(PASSWORD).withTls())) {
      String verified = cluster.url() + "&sslmode=verify-full&sslrootcert=" + cluster.caFile();
      String password = "&password=" + URLEncoder.encode(PASSWORD, UTF_8);

      assertThat(query(verified + password, "SELECT 1")).isEqualTo("1");
      assertThatThrownBy(() -> query(verified + "&password=wrong", "SELECT 1"))
          .hasMessageContaining("password authentication failed");
      assertThatThrownBy(() -> query(cluster.url() + "&sslmode=disable" + password, "SELECT 1"))
          .hasMessageContaining("no encryption");
    }
  }

  private static String url(Node node) {
    return "jdbc:postgresql://" + node.address() + "/postgres?user=postgres";
  }

  static String query(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return query(connection, sql);
    }
  }

  static String query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) && statement.getResultSet().next()
          ? statement.getResultSet().getString(1)
          : "";
    }
  }
}
