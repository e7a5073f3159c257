package dev.locktrial.jdbc;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.contract.Locks;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

@Tag("servers")
class SchemaTest {
  @AutoClose private static final Cluster POSTGRES = Clusters.postgres();

  @Test
  void severalInstancesCanCreateTheSchemaAtOnce() {
    for (String schema : List.of("first", "Second-One", "select")) {
      CyclicBarrier together = new CyclicBarrier(6);
      List<Future<Boolean>> instances = new ArrayList<>();
      for (int i = 0; i < together.getParties(); i++) {
        instances.add(
            inBackground(() -> {
              together.await();
              try (LockService locks = LockService.connect(url(schema))) {
                return isFree(locks, newName());
              }
            }));
      }
      assertThat(instances.stream().map(Locks::result)).containsOnly(true);
    }
  }

  @Test
  void aRoleWithNoRightsGetsAScriptThatMakesItWork() {
    for (String role : List.of("needs_schema", "needs_only_grants")) {
      Sql.on(POSTGRES).execute("create role " + role + " login");
      String url = url("by_dba").replace("user=postgres", "user=" + role);
      String message = assertRefused(url).contains("permission denied", "DBA").actual();
      Sql.on(POSTGRES).execute(message.substring(message.indexOf("\n\n")));
      try (LockService locks = LockService.connect(url)) {
        assertThat(isFree(locks, "phone")).isTrue();
      }
    }
  }

  @Test
  void anUnknownFormatIsRefused() {
    ready(url("future")).close();
    Sql.on(POSTGRES)
        .execute(
            "create or replace function future.locktrial_format() returns integer"
                + " language sql as 'select 2'");
    assertRefused(url("future")).contains("has format 2");
  }

  @Test
  void aSchemaNameThatIsNotPlainIsRefused() {
    assertThatThrownBy(() -> LockService.connect(url("a%22;drop")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("option schema");
  }

  @Test
  void oldNamesAndTheClaimsOfVanishedClientsDoNotPileUp() {
    String claims = "piles.locktrial_claim";
    try (Route route = POSTGRES.openRoute();
        LockService locks = ready(with(route.url(), "schema=piles&lease=1s&sitOut=0s"))) {
      long first = locks.mutex("name-0").withLock(PATIENCE, Lease::fencingToken);
      IntStream.range(1, 200).forEach(n -> take(locks, "name-" + n).close());
      assertThat(Sql.count(POSTGRES, claims)).isZero();
      assertThat(take(locks, "name-0").fencingToken()).isGreaterThan(first);
      route.cut();
    }
    eventually().until(() -> Sql.count(POSTGRES, claims + " where expires_at < now()") == 1);
    LockService.connect(url("piles")).close();
    assertThat(Sql.count(POSTGRES, claims)).isZero();
  }

  @Test
  void aStricterDefaultIsolationLevelStillAdmitsOneHolder() {
    String url =
        with(url("strict"), "options=-c%20default_transaction_isolation%3Drepeatable%5C%20read");
    try (LockService a = ready(url);
        LockService b = ready(url)) {
      for (int round = 0; round < 100; round++) {
        String name = newName();
        List<CompletableFuture<Lease>> race =
            Stream.of(a, b).map(locks -> locks.mutex(name).acquireAsync(Duration.ZERO)).toList();
        List<Lease> granted =
            race.stream()
                .map(lease -> lease.exceptionally(busy -> null).join())
                .filter(lease -> lease != null)
                .toList();
        assertThat(granted).hasSize(1);
        granted.get(0).close();
      }
    }
  }

  @Test
  void aWaiterThatIsSweptAwayAsItIsAdmittedStaysAheadOfTheNext() throws SQLException {
    LockService.connect(url("swept")).close();
    queueInSwept("aa-1");
    queueInSwept("bb-1");
    queueInSwept("cc-1");
    JdbcTemplate admin = Sql.on(POSTGRES);
    admin.update("delete from swept.locktrial_claim where id = 'aa-1'");
    try (Connection sweeper = DriverManager.getConnection(POSTGRES.url());
        Statement sweep = sweeper.createStatement()) {
      sweeper.setAutoCommit(false);
      sweep.execute("delete from swept.locktrial_claim where id = 'bb-1'");
      Future<Long> first = inBackground(() -> queueInSwept("bb-1"));
      eventually().until(() -> Sql.count(POSTGRES, "pg_locks where not granted") == 1);
      sweeper.commit();
      assertThat(result(first)).isPositive();
    }
    assertThat(queueInSwept("cc-1")).isNotPositive();
  }

  private static long queueInSwept(String claim) {
    return Sql.on(POSTGRES)
        .queryForObject(
            "select results[1] from swept.locktrial_batch('1 min', '0', '{QUEUE}', '{phone}', array[?], '{x}', '{0}')",
            Long.class, claim);
  }

  private static String url(String schema) {
    return with(POSTGRES.url(), "sitOut=0s&schema=" + schema);
  }
}
