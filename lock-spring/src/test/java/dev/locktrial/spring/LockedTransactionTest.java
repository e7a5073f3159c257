package dev.locktrial.spring;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.result;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The data and the lock are in one PostgreSQL, which the lock reaches by the DataSource's settings.
 */
@Tag("servers")
class LockedTransactionTest {
  @AutoClose private static final Cluster POSTGRES = Clusters.postgres();

  private final DataSource database = new DriverManagerDataSource(POSTGRES.url());
  private final JdbcTemplate jdbc = new JdbcTemplate(database);

  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  static class Transactions {}

  static class Orders {
    @Locked(key = "'order'")
    @Transactional
    public void place(Runnable work) {
      work.run();
    }

    @Locked(key = "'order'")
    public CompletableFuture<String> placeLater(CompletableFuture<String> work) {
      return work;
    }
  }

  private interface Steps {
    void run(Orders orders, LockService locks, TransactionTemplate outer);
  }

  private void run(Steps test) {
    jdbc.execute("drop table if exists placed; create table placed (n integer)");
    Contexts.BARE
        .withPropertyValues(
            "locktrial.backend=postgres",
            "locktrial.lease=1s",
            "locktrial.sit-out=0s",
            "spring.datasource.url=" + POSTGRES.url())
        .withUserConfiguration(Transactions.class)
        .withBean(
            DataSourceTransactionManager.class, () -> new DataSourceTransactionManager(database))
        .withBean(Orders.class)
        .run(context ->
            test.run(
                context.getBean(Orders.class),
                context.getBean(LockService.class),
                new TransactionTemplate(context.getBean(PlatformTransactionManager.class))));
  }

  @Test
  void theLockIsStillHeldWhenItsOwnTransactionHasCommitted() {
    run((orders, locks, outer) -> {
      List<Boolean> freeAfterCommit = new ArrayList<>();
      orders.place(() -> {
        insert();
        TransactionSynchronizationManager.registerSynchronization(
            new TransactionSynchronization() {
              @Override
              public void afterCommit() {
                freeAfterCommit.add(isFree(locks, "order"));
              }
            });
      });

      assertThat(freeAfterCommit).containsExactly(false);
      assertThat(isFree(locks, "order")).isTrue();
      assertThat(placed()).isOne();
    });
  }

  @Test
  void anOuterTransactionKeepsTheLockUntilItCommitsOrRollsBack() {
    run((orders, locks, outer) -> {
      for (boolean commits : List.of(true, false)) {
        outer.executeWithoutResult(transaction -> {
          orders.place(this::insert);
          orders.place(this::insert);
          assertThat(isFree(locks, "order")).isFalse();
          if (!commits) {
            transaction.setRollbackOnly();
          }
        });
        assertThat(isFree(locks, "order")).isTrue();
      }
      assertThat(placed()).isEqualTo(2);
    });
  }

  @Test
  void aFutureInAnOuterTransactionKeepsTheLockUntilBothAreComplete() {
    run((orders, locks, outer) -> {
      outer.executeWithoutResult(transaction -> {
        result(orders.placeLater(completedFuture("done")));
        assertThat(isFree(locks, "order")).isFalse();
      });
      CompletableFuture<String> work = new CompletableFuture<>();
      CompletableFuture<String> later = outer.execute(transaction -> orders.placeLater(work));

      assertThat(isFree(locks, "order")).isFalse();
      work.complete("done");
      assertThat(result(later)).isEqualTo("done");
      assertThat(isFree(locks, "order")).isTrue();
    });
  }

  @Test
  void aLostLeasePreventsTheCommitOfItsOwnTransactionAndOfAnOuterOne() {
    run((orders, locks, outer) -> {
      assertThatThrownBy(() ->
              orders.place(() -> {
                insert();
                lose(CurrentLease.get());
              }))
          .isInstanceOf(LeaseLostException.class);

      assertThatThrownBy(() ->
              outer.executeWithoutResult(transaction -> {
                List<Lease> lease = new ArrayList<>();
                orders.place(() -> lease.add(CurrentLease.get()));
                insert();
                lose(lease.get(0));
              }))
          .isInstanceOf(LeaseLostException.class);

      assertThatThrownBy(() ->
              outer.executeWithoutResult(transaction -> {
                List<Lease> lease = new ArrayList<>();
                orders.place(() -> lease.add(CurrentLease.get()));
                insert();
                TransactionSynchronizationManager.registerSynchronization(
                    new TransactionSynchronization() {
                      @Override
                      public void beforeCommit(boolean readOnly) {
                        lose(lease.get(0));
                      }
                    });
              }))
          .isInstanceOf(LeaseLostException.class);

      assertThat(placed()).isZero();
      orders.place(this::insert);
      assertThat(placed()).isOne();
    });
  }

  private static void lose(Lease lease) {
    new JdbcTemplate(new DriverManagerDataSource(POSTGRES.url()))
        .update("delete from locktrial.locktrial_claim");
    eventually().until(() -> !lease.isValid());
  }

  private void insert() {
    jdbc.update("insert into placed values (1)");
  }

  private int placed() {
    return jdbc.queryForObject("select count(*) from placed", Integer.class);
  }
}
