package dev.locktrial.jdbc;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.FaultContract;
import dev.locktrial.testkit.contract.Locks;
import dev.locktrial.testkit.contract.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

@Tag("servers")
class PostgresContractTest extends FaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.postgres();
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with(clusterUrl, SHORT_TERM_AND_SIT_OUT);
  }

  @Override
  protected void assertNothingLeftWaiting() {
    assertThat(Sql.count(cluster(), "locktrial.locktrial_claim where expires_at > now()")).isZero();
  }

  @Scenario
  void eightBuyersWhoEachHoldAConnectionFromAPoolOfFourAllFinish() {
    try (HikariDataSource pool = applicationPool(4);
        LockService locks = service()) {
      TransactionTemplate transaction =
          new TransactionTemplate(new DataSourceTransactionManager(pool));
      DistributedLock lock = locks.mutex(newName());
      List<Future<Boolean>> buyers = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        buyers.add(
            inBackground(
                () -> transaction.execute(status -> lock.withLock(PATIENCE, Lease::isValid))));
      }
      assertThat(buyers.stream().map(Locks::result)).containsOnly(true);
    }
  }

  @Scenario
  void aLockAroundATransactionOutlivesACommitThatTakesLongerThanTheTerm() {
    try (HikariDataSource pool = applicationPool(2);
        LockService a = service();
        LockService b = service()) {
      JdbcTemplate jdbc = new JdbcTemplate(pool);
      jdbc.execute(
          """
          create table last_unit as select 1 as units;
          create function dawdle() returns trigger language plpgsql
            as 'begin perform pg_sleep(2.5); return null; end';
          create constraint trigger slow_commit after update on last_unit
            initially deferred for each row execute function dawdle()\
          """);
      TransactionTemplate transaction =
          new TransactionTemplate(new DataSourceTransactionManager(pool));
      DistributedLock.Work<Integer, RuntimeException> buy =
          lease ->
              transaction.execute(status ->
                  jdbc.queryForObject("select units from last_unit", Integer.class) > 0
                      ? jdbc.update("update last_unit set units = 0")
                      : 0);
      String name = newName();
      Future<Integer> first = inBackground(() -> a.mutex(name).withLock(PATIENCE, buy));
      int second = b.mutex(name).withLock(PATIENCE, buy);
      assertThat(result(first) + second).isOne();
    }
  }

  private HikariDataSource applicationPool(int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(cluster().url());
    pool.setMaximumPoolSize(size);
    return pool;
  }
}
