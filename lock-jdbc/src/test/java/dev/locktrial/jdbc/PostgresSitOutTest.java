package dev.locktrial.jdbc;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.tokenOf;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.PgBouncer;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.SitOutContract;
import dev.locktrial.testkit.contract.Succession;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Tag("servers")
class PostgresSitOutTest extends SitOutContract {
  private static final String OPTIONS = "lease=3s&sitOut=3s";

  private static final String DUMP =
      """
      create table dumped_epoch as table locktrial.locktrial_epoch;
      create table dumped_sequence as select last_value from locktrial.locktrial_sequence\
      """;

  private static final String LOAD =
      """
      insert into locktrial.locktrial_epoch table dumped_epoch;
      select setval('locktrial.locktrial_sequence', last_value) from dumped_sequence;\
      """;

  @Override
  protected Cluster startCluster() {
    return Clusters.postgres();
  }

  @Scenario
  void rowsThatAreLoadedFromADumpStartASitOut() {
    assertOrderlyAfter(
        "delete from locktrial.locktrial_claim; delete from locktrial.locktrial_epoch;" + LOAD);
  }

  @Scenario
  void soDoesADumpThatIsLoadedOverTheLiveRows() {
    assertOrderlyAfter(
        LOAD.replace("table dumped_epoch", "table dumped_epoch on conflict do nothing"));
  }

  @Scenario
  void soDoesTruncatingTheClaims() {
    assertOrderlyAfter("truncate locktrial.locktrial_claim");
  }

  @Scenario
  void nothingIsGrantedUntilARestoreHasAddedItsKeys() {
    try (Cluster postgres = startCluster();
        LockService locks = ready(with(postgres.url(), "sitOut=0s"))) {
      JdbcTemplate admin = Sql.on(postgres);
      admin.execute(
          "alter table locktrial.locktrial_claim drop constraint locktrial_claim_pkey; truncate locktrial.locktrial_claim");
      assertThatThrownBy(() -> isFree(locks, "phone")).hasMessageContaining("middle of a restore");

      admin.execute("alter table locktrial.locktrial_claim add primary key (key, id)");
      take(locks, "phone").close();
    }
  }

  @Scenario
  void aWaiterThatComesBackToLifeOnASlowerClockIsNotGrantedBesideTheHolder() {
    try (Cluster postgres = startCluster();
        Route route = postgres.openRoute();
        LockService holder = ready(with(postgres.url(), OPTIONS));
        LockService waiter = ready(with(route.url(), OPTIONS))) {
      Lease first = take(holder, "phone");
      CompletableFuture<Lease> revived = queue(waiter, "phone");
      route.cut();
      eventually()
          .until(
              () -> Sql.count(postgres, "locktrial.locktrial_claim where expires_at > now()") == 1);
      first.close();
      Lease lease = take(holder, "phone");
      Sql.on(postgres)
          .update("update locktrial.locktrial_claim set expires_at = expires_at + '5 s'");
      route.heal();

      take(waiter, "tablet").close();
      eventually().failFast(revived::isDone).during(Duration.ofSeconds(1)).until(lease::isValid);
      lease.close();
      assertThat(result(revived).fencingToken()).isGreaterThan(lease.fencingToken());
    }
  }

  @Scenario
  void aLogicalReplicaThatHasTheRowsButNotTheSequenceAdmitsNobodyBesideTheirHolder() {
    try (Cluster source =
            Clusters.postgres(ServerOptions.defaults().withSetting("wal_level", "logical"));
        Cluster replica = startCluster();
        Route route = source.openRoute()) {
      // The usual way to give a replica the tables also leaves an epoch there.
      LockService.connect(with(replica.url(), "lease=3s&sitOut=0s")).close();
      try (LockService holder = ready(with(route.url(), OPTIONS))) {
        Sql.on(source).execute("create publication everything for all tables");
        Sql.on(replica)
            .execute(
                "create subscription copy connection 'host=127.0.0.1 port=%d user=postgres' publication everything"
                    .formatted(source.primary().address().port()));
        IntStream.range(0, 100).forEach(n -> take(holder, "phone").close());
        Lease lease = take(holder, "phone");
        eventually()
            .until(() ->
                Sql.count(replica, "pg_subscription_rel where srsubstate not in ('s', 'r')") == 0);
        eventually()
            .until(() ->
                Sql.count(
                        replica,
                        "locktrial.locktrial_claim where token = " + (lease.fencingToken() >> 10))
                    == 1);
        route.cut();

        assertThat(Succession.of(lease, "phone", with(replica.url(), OPTIONS)))
            .isEqualTo(Succession.ORDERLY);
      }
    }
  }

  @Scenario
  void aLongLeaseWaitsForTheSlowestServiceWhoseSitOutIsShorter() {
    try (Cluster replacement = startCluster();
        Cluster first = startCluster();
        Route holderRoute = first.openRoute();
        Route rivalRoute = first.openRoute()) {
      // A missing schema would delay the rival by a second.
      LockService.connect(with(replacement.url(), "lease=500ms&sitOut=0s")).close();
      ready(with(first.url(), "lease=500ms&sitOut=4s")).close();
      try (LockService quick = ready(with(first.url(), "lease=500ms&sitOut=500ms"));
          LockService rival = ready(with(rivalRoute.url(), "lease=500ms&sitOut=3s"));
          LockService holder = ready(with(holderRoute.url(), "lease=4s&sitOut=4s"))) {
        Lease lease = take(holder, "phone");
        assertThat(isFree(quick, "phone")).isFalse();
        holderRoute.cut();
        first.moveRoutesTo(replacement);

        assertThat(Succession.of(lease, "phone", rival)).isEqualTo(Succession.ORDERLY);
      }
    }
  }

  /** A restore of data alone sets the sequence last, which can be long after it loaded the rows. */
  @Scenario
  void tokensStillRiseAfterTheSequenceAloneIsSetBack() {
    try (Cluster postgres = startCluster();
        LockService locks = ready(with(postgres.url(), "lease=1s&sitOut=1s"))) {
      JdbcTemplate admin = Sql.on(postgres);
      admin.execute(DUMP);
      IntStream.range(0, 20).forEach(n -> take(locks, "phone").close());
      admin.execute("insert into locktrial.locktrial_epoch table dumped_epoch");
      long before = tokenOf(take(locks, "phone"));
      admin.execute(
          "select setval('locktrial.locktrial_sequence', last_value) from dumped_sequence");

      assertThat(tokenOf(take(locks, "phone"))).isGreaterThan(before);
    }
  }

  @Scenario
  @EnabledIf("dev.locktrial.testkit.PgBouncer#isInstalled")
  void aServiceThatAPoolerMovesToADatabaseThatWasUsedBeforeMakesItSitOut() {
    try (Cluster postgres = startCluster();
        Route route = postgres.openRoute();
        PgBouncer pooler = PgBouncer.inTransactionMode(postgres)) {
      JdbcTemplate admin =
          new JdbcTemplate(
              new DriverManagerDataSource(postgres.url().replace("/postgres?", "/template1?")));
      admin.execute("create database spare template template0");
      LockService.connect(
              with(postgres.url().replace("/postgres?", "/spare?"), "lease=3s&sitOut=0s"))
          .close();
      try (LockService holder = ready(with(route.url(), OPTIONS));
          LockService rival = ready(with(pooler.url(), OPTIONS))) {
        Lease lease = take(holder, "phone");
        route.cut();
        // The pooler loses its own connections, and keeps those of its clients.
        admin.execute("drop database postgres with (force)");
        admin.execute("alter database spare rename to postgres");

        assertThat(Succession.of(lease, "phone", rival)).isEqualTo(Succession.ORDERLY);
      }
    }
  }

  private void assertOrderlyAfter(String restore) {
    try (Cluster postgres = startCluster();
        Route route = postgres.openRoute();
        LockService holder = ready(with(route.url(), OPTIONS))) {
      Sql.on(postgres).execute(DUMP);
      IntStream.range(0, 100).forEach(n -> take(holder, "phone").close());
      Lease lease = take(holder, "phone");
      route.cut();
      Sql.on(postgres).execute(restore);

      assertThat(Succession.of(lease, "phone", with(postgres.url(), OPTIONS)))
          .isEqualTo(Succession.ORDERLY);
    }
  }
}
