package dev.locktrial.jdbc;

import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.support.Resources;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.Locks;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.Succession;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.springframework.jdbc.core.JdbcTemplate;

/** Starts from the script that installed revision 1, and calls the procedure as its clients do. */
@Tag("servers")
class UpgradeTest {
  private static final String REVISION_1 = Resources.text(UpgradeTest.class, "revision-1.sql");

  @AutoClose private static final Cluster POSTGRES = Clusters.postgres();

  private final JdbcTemplate admin = Sql.on(POSTGRES);

  @Scenario
  void severalInstancesUpgradeAtOnceAndKeepHoldersTokensAndArrivals() {
    installRevision1("busy");
    long held = oldClient("busy", "QUEUE", "phone", "x");
    oldClient("busy", "ARRIVE", "import#latch", "l2");

    CyclicBarrier together = new CyclicBarrier(6);
    List<Future<Boolean>> instances = new ArrayList<>();
    for (int i = 0; i < together.getParties(); i++) {
      instances.add(
          inBackground(() -> {
            together.await();
            try (LockService locks = LockService.connect(url("busy"))) {
              return isFree(locks, "phone");
            }
          }));
    }

    assertThat(instances.stream().map(Locks::result)).containsOnly(false);
    assertThat(oldClient("busy", "RENEW", "phone", "x")).isOne();
    assertThat(oldClient("busy", "RELEASE", "phone", "x")).isOne();
    try (LockService locks = LockService.connect(url("busy"))) {
      assertThat(locks.latch("import", 2).count()).isOne();
      Lease lease = take(locks, "phone");
      assertThat(lease.fencingToken() >> 10).isGreaterThan(held);
      assertThat(oldClient("busy", "TRY", "phone", "x")).isNegative();
      lease.close();
      assertThat(oldClient("busy", "TRY", "phone", "x")).isGreaterThan(lease.fencingToken() >> 10);
    }
  }

  @Scenario
  void aRoleWithNoRightToUpgradeGetsAScriptThatAlsoServesTheOtherRoles() {
    installRevision1("owned");
    admin.execute(
        """
        create role asks login;
        create role "Other app" login;
        grant usage on schema owned to asks, "Other app";
        grant select, insert, update, delete on all tables in schema owned to asks, "Other app";
        grant usage on all sequences in schema owned to asks, "Other app";\
        """);

    String message =
        assertRefused(url("owned").replace("user=postgres", "user=asks")).contains("DBA").actual();
    admin.execute(message.substring(message.indexOf("\n\n")));

    for (String role : List.of("asks", "Other%20app")) {
      ready(url("owned").replace("user=postgres", "user=" + role)).close();
    }
  }

  @Scenario
  void aRunningServiceUpgradesAnEarlierRevisionThatWasRestoredUnderIt() {
    try (LockService holder = ready(url("restored"));
        LockService rival = ready(url("restored"))) {
      Lease lease = take(holder, "phone");
      admin.execute(
          "begin; drop schema restored cascade;"
              + revision1("restored").replaceFirst("(?m)^begin .*", ""));

      assertThat(Succession.of(lease, "phone", rival)).isEqualTo(Succession.ORDERLY);
    }
  }

  @Scenario
  void aLaterRevisionIsUsedAsItIs() {
    ready(url("later")).close();
    admin.execute("comment on procedure later.locktrial_apply is 'Locktrial revision 99'");

    ready(url("later")).close();

    assertThat(Sql.count(POSTGRES, "pg_description where description = 'Locktrial revision 99'"))
        .isOne();
  }

  private void installRevision1(String schema) {
    admin.execute(revision1(schema));
  }

  private static String revision1(String schema) {
    return REVISION_1.replace("${schema}", schema).replace("${name}", schema) + "commit;";
  }

  private long oldClient(String schema, String verb, String key, String mode) {
    assertThat(admin.queryForObject("select " + schema + ".locktrial_format()", Integer.class))
        .isOne();
    return admin.queryForObject(
        "call "
            + schema
            + ".locktrial_apply('abc', 60000, 0, 5000, array[?], array[?], '{abc-1}', array[?], '{0}', null, null)",
        (row, n) -> ((Long[]) row.getArray(2).getArray())[0],
        verb,
        key,
        mode);
  }

  private static String url(String schema) {
    return with(POSTGRES.url(), "lease=1s&sitOut=1s&schema=" + schema);
  }
}
