package dev.locktrial.jdbc;

import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.Succession;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.springframework.jdbc.core.JdbcTemplate;

/** The sit-out is also switched off, to show that its test can fail. */
@Tag("servers")
class PromotionTest {
  @Scenario
  void withDefaultSettingsAGrantThatTheStandbyMissedNeverHasTwoHolders() {
    assertThat(loseAGrant("", "", true)).isEqualTo(Succession.ORDERLY);
  }

  @Scenario
  void norDoesItIfTheStandbyMissedTheWholeSchema() {
    assertThat(loseAGrant("", "", false)).isEqualTo(Succession.ORDERLY);
  }

  @Scenario
  void withoutTheSitOutItHasTwoHolders() {
    assertThat(loseAGrant("", "sitOut=0s", true)).isEqualTo(new Succession(true, true));
  }

  @Scenario
  void anAdvisoryLockHasTwoHoldersAsItsBackendDeclares() {
    assertThat(loseAGrant("advisory:", "", true).twoHolders()).isTrue();
  }

  @Scenario
  void aJumpOfTheServersClockHasTwoHoldersAsTheBackendDeclares() {
    try (Cluster postgres = Clusters.postgres();
        Route route = postgres.openRoute();
        LockService holder = ready(with(route.url(), "lease=4s&sitOut=4s"))) {
      Lease lease = take(holder, "phone");
      route.cut();
      postgres.primary().moveExpiries(Duration.ofSeconds(4));

      assertThat(
              Succession.of(lease, "phone", with(postgres.url(), "lease=4s&sitOut=4s"))
                  .twoHolders())
          .isTrue();
    }
  }

  @Scenario
  void aCrashAndRestartKeepsOrder() {
    try (Cluster postgres = Clusters.postgres();
        Route route = postgres.openRoute();
        LockService holder = ready(with(route.url(), SHORT_TERM_AND_SIT_OUT))) {
      Lease lease = take(holder, "phone");
      route.cut();
      Node server = postgres.primary();
      server.kill();
      server.start();
      assertThat(Succession.of(lease, "phone", with(postgres.url(), SHORT_TERM_AND_SIT_OUT)))
          .isEqualTo(Succession.ORDERLY);
    }
  }

  @Scenario
  void aCancelledWaitForASynchronousStandbyIsNotAGrant() {
    try (Cluster pair =
            Clusters.postgresWithStandby(ServerOptions.defaults().withSynchronousStandby());
        LockService locks =
            ready(with(pair.url(), "sitOut=0s&options=-c%20client_min_messages%3Derror"))) {
      pair.replication().blackHole();
      CompletableFuture<Lease> lease = locks.mutex("phone").acquireAsync(Duration.ofSeconds(3));
      JdbcTemplate admin = Sql.on(pair);
      AtomicInteger cancelled = new AtomicInteger();
      eventually()
          .until(() -> {
            cancelled.addAndGet(cancelWaitsForStandby(admin));
            return lease.isDone();
          });
      assertThat(cancelled).hasPositiveValue();
      assertThatThrownBy(lease::join).hasCauseInstanceOf(LockUnavailableException.class);
      pair.replication().heal();
      take(locks, "phone").close();
    }
  }

  @Scenario
  void aReleaseThatTheSynchronousStandbyLacksPassesNothingOn() {
    try (Cluster pair =
        Clusters.postgresWithStandby(ServerOptions.defaults().withSynchronousStandby())) {
      assertNotPassedOn(pair, () -> pair.replication().blackHole());
    }
  }

  @Scenario
  void aServerThatSitsOutPassesNothingOn() {
    try (Cluster postgres = Clusters.postgres()) {
      assertNotPassedOn(
          postgres, () -> Sql.on(postgres).update("delete from locktrial.locktrial_epoch"));
    }
  }

  private static void assertNotPassedOn(Cluster cluster, Runnable fault) {
    String url = with(cluster.url(), "lease=5s&sitOut=5s");
    try (LockService holder = ready(url);
        LockService waiter = ready(url)) {
      Lease held = take(holder, "phone");
      CompletableFuture<Lease> next = queue(waiter, "phone");
      // Long enough for the waiter to have asked again with its subscription in place.
      assertValidThroughout(held, Duration.ofMillis(600));
      JdbcTemplate admin = Sql.on(cluster);

      fault.run();
      inBackground(Executors.callable(held::close));

      eventually()
          .failFast(next::isDone)
          .during(Duration.ofSeconds(1))
          .until(() -> cancelWaitsForStandby(admin) >= 0);
      cluster.replication().heal();
      assertThat(result(next).fencingToken()).isGreaterThan(held.fencingToken());
    }
  }

  private static int cancelWaitsForStandby(JdbcTemplate admin) {
    return admin
        .queryForList(
            "select pg_cancel_backend(pid) from pg_stat_activity"
                + " where wait_event = 'SyncRep' and application_name = 'locktrial'")
        .size();
  }

  @Scenario
  void aStandbyIsRefusedEvenIfTheUrlAllowsOne() {
    try (Cluster pair = Clusters.postgresWithStandby()) {
      String standby = with(Sql.urlOf(pair.nodes().get(1)), "targetServerType=any");
      assertRefused(standby).contains("is a standby");
      assertRefused("advisory:" + standby).contains("is a standby");
    }
  }

  private static Succession loseAGrant(String prefix, String options, boolean schemaReplicates) {
    try (Cluster pair = Clusters.postgresWithStandby();
        Route route = pair.openRoute()) {
      if (schemaReplicates) {
        ready(with(pair.url(), "sitOut=0s")).close();
        eventually()
            .until(() ->
                Sql.count(pair, "pg_stat_replication where flush_lsn = pg_current_wal_flush_lsn()")
                    == 1);
      }
      pair.replication().blackHole();
      try (LockService holder = ready(with(prefix + route.url(), options))) {
        // More grants than the 32 numbers that a sequence logs ahead.
        IntStream.range(0, 40).forEach(n -> take(holder, "phone").close());
        Lease lease = take(holder, "phone");
        route.blackHole();
        pair.failOver();
        return Succession.of(lease, "phone", with(prefix + pair.url(), options));
      }
    }
  }
}
