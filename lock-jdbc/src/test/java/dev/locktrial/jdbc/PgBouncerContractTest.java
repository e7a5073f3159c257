package dev.locktrial.jdbc;

import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.PgBouncer;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.SharedLockContract;
import dev.locktrial.testkit.contract.Succession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf(
    value = "dev.locktrial.testkit.PgBouncer#isInstalled",
    disabledReason = "PgBouncer has no Maven artifact; install it to run this test")
@Tag("servers")
class PgBouncerContractTest extends SharedLockContract {
  private Cluster postgres;
  private PgBouncer pooler;

  @BeforeAll
  void start() {
    postgres = Clusters.postgres();
    pooler = PgBouncer.inTransactionMode(postgres);
  }

  @AfterAll
  void stop() {
    pooler.close();
    postgres.close();
  }

  @Override
  protected String url() {
    return with(pooler.url(), SHORT_TERM_AND_SIT_OUT);
  }

  @Scenario
  void advisoryLocksAreRefused() {
    assertRefused("advisory:" + pooler.url()).contains("pooler", "sessionPooler=true");
  }

  /** On a pooler of its own, whose one idle connection then serves both clients. */
  @Scenario
  void withoutThatRefusalAnAdvisoryLockHasTwoHolders() {
    try (PgBouncer own = PgBouncer.inTransactionMode(postgres)) {
      String url = with("advisory:" + own.url(), "sessionPooler=true");
      try (LockService holder = ready(url)) {
        assertThat(Succession.of(take(holder, "phone"), "phone", url).twoHolders()).isTrue();
      }
    }
  }
}
