package dev.locktrial.spring;

import static dev.locktrial.testkit.contract.Locks.result;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What the caller hears when a lease is lost around a commit, and what the database then has. */
@Tag("servers")
class CommittedCallTest {
  @AutoClose private static final Cluster POSTGRES = Clusters.postgres();
  @AutoClose private static final Cluster REDIS = Clusters.redis();

  private final DataSource database = new DriverManagerDataSource(POSTGRES.url());
  private final JdbcTemplate jdbc = new JdbcTemplate(database);
  private final PlatformTransactionManager manager = new DataSourceTransactionManager(database);
  private final TransactionTemplate template = new TransactionTemplate(manager);
  private LockService locks;

  enum Loss {
    KNOWN_AT_ONCE,
    FOUND_BY_THE_RELEASE
  }

  @EnableTransactionManagement
  static class Transactions {}

  static class Orders {
    @Locked(key = "'order'")
    @Transactional
    public String place(Callable<String> work) throws Exception {
      return work.call();
    }

    @Locked(key = "{'order', 'customer'}", kind = LockKind.MULTI)
    @Transactional
    public String placeForCustomer(Supplier<String> work) {
      return work.get();
    }

    @Locked(key = "'order'")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public String placeApart(Supplier<String> work) {
      return work.get();
    }

    @Locked(key = "'order'")
    @Transactional
    public CompletableFuture<String> placeLater(Supplier<CompletableFuture<String>> work) {
      return work.get();
    }

    @Locked(key = "'order'")
    @Transactional(readOnly = true)
    public String read(Supplier<String> work) {
      return work.get();
    }

    @Locked(key = "#key")
    public String withNoTransaction(String key, Callable<String> work) throws Exception {
      return work.call();
    }
  }

  private void run(int rowsAtEnd, ThrowingConsumer<Orders> test) {
    jdbc.execute("drop table if exists placed; create table placed (n integer)");
    Contexts.BARE
        .withPropertyValues("locktrial.url=" + REDIS.url() + "?sitOut=0s")
        .withUserConfiguration(Transactions.class)
        .withBean(PlatformTransactionManager.class, () -> manager)
        .withBean(Orders.class)
        .run(context -> {
          locks = context.getBean(LockService.class);
          test.accept(context.getBean(Orders.class));
        });
    assertThat(jdbc.queryForObject("select count(*) from placed", Integer.class))
        .isEqualTo(rowsAtEnd);
  }

  @ParameterizedTest
  @EnumSource
  void aCallThatCommittedReturnsItsResult(Loss loss) {
    run(1, orders -> assertThat(orders.place(() -> sellThen(loss))).isEqualTo("sold"));
    run(1, orders -> assertThat(orders.placeForCustomer(() -> sellThen(loss))).isEqualTo("sold"));
    run(
        1,
        orders ->
            assertThat(result(orders.placeLater(() -> completedFuture(sellThen(loss)))))
                .isEqualTo("sold"));
    run(
        0,
        orders -> assertThat(orders.read(() -> afterCommit(() -> lose(loss)))).isEqualTo("sold"));
  }

  @ParameterizedTest
  @EnumSource
  void soDoesEveryLockedCallAroundIt(Loss loss) {
    run(
        1,
        orders ->
            assertThat(orders.withNoTransaction("order", () -> orders.place(() -> sellThen(loss))))
                .isEqualTo("sold"));
    run(
        1,
        orders ->
            assertThat(
                    orders.withNoTransaction("customer", () -> orders.place(() -> sellThen(loss))))
                .isEqualTo("sold"));
    run(
        1,
        orders ->
            assertThat(orders.place(() -> orders.place(() -> sellThen(loss)))).isEqualTo("sold"));
  }

  @ParameterizedTest
  @EnumSource
  void soDoesACallWhoseBodyCommitted(Loss loss) {
    run(
        1,
        orders ->
            assertThat(orders.withNoTransaction("order", () -> inTransaction(() -> sellThen(loss))))
                .isEqualTo("sold"));
  }

  @ParameterizedTest
  @EnumSource
  void soDoesAnOuterTransactionWhetherTheCallJoinedItOrCommittedApart(Loss loss) {
    run(
        1,
        orders ->
            assertThat(inTransaction(() -> orders.placeForCustomer(() -> sellThen(loss))))
                .isEqualTo("sold"));
    run(
        1,
        orders ->
            assertThat(inTransaction(() -> orders.placeApart(() -> sellThen(loss))))
                .isEqualTo("sold"));
  }

  @Test
  void soDoesAFutureThatEndsAfterItsOuterTransaction() {
    run(
        1,
        orders -> {
          CompletableFuture<String> work = new CompletableFuture<>();
          CompletableFuture<String> later =
              template.execute(outer ->
                  orders.placeLater(() -> {
                    sellThen(Loss.KNOWN_AT_ONCE);
                    return work;
                  }));
          work.complete("sold");
          assertThat(result(later)).isEqualTo("sold");
        });
  }

  @Test
  void anExceptionThatCommitsCarriesNoLoss() {
    run(
        1,
        orders ->
            assertThatThrownBy(() ->
                    orders.place(() -> {
                      throw new IOException(sellThen(Loss.KNOWN_AT_ONCE));
                    }))
                .isInstanceOf(IOException.class)
                .hasNoSuppressedExceptions());
  }

  @Test
  void aLossThatStopsACallAfterItsCommitDoesNotLookLikeARollback() {
    run(
        1,
        orders ->
            assertThatThrownBy(() ->
                    orders.place(() -> {
                      sellThen(Loss.KNOWN_AT_ONCE);
                      return afterCommit(() -> orders.placeApart(this::sell));
                    }))
                .isInstanceOf(LeaseLostAfterCommitException.class)
                .hasNoCause());
    run(
        1,
        orders ->
            assertThatThrownBy(() ->
                    orders.withNoTransaction(
                        "order",
                        () ->
                            inTransaction(() -> sellThen(Loss.KNOWN_AT_ONCE))
                                + inTransaction(this::sell)))
                .isInstanceOf(LeaseLostAfterCommitException.class));
  }

  @Test
  void aSeparateTransactionInTheBodyDoesNotHideTheRollbackOfTheMethodsOwn() {
    TransactionTemplate apart = new TransactionTemplate(manager);
    apart.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    run(
        1,
        orders ->
            assertThatThrownBy(() ->
                    orders.place(
                        () -> sell() + apart.execute(audit -> sellThen(Loss.KNOWN_AT_ONCE))))
                .isInstanceOf(LeaseLostException.class));
  }

  @ParameterizedTest
  @EnumSource
  void aBodyThatOnlyReadOrRolledBackStillHearsOfTheLoss(Loss loss) {
    run(
        0,
        orders ->
            assertThatThrownBy(() ->
                    orders.withNoTransaction(
                        "customer",
                        () -> {
                          orders.read(() -> "read");
                          template.executeWithoutResult(transaction -> {
                            sell();
                            transaction.setRollbackOnly();
                          });
                          lose(loss);
                          return "unprotected";
                        }))
                .isInstanceOf(LeaseLostException.class));
  }

  private String inTransaction(Supplier<String> work) {
    return template.execute(transaction -> work.get());
  }

  private String sell() {
    jdbc.update("insert into placed values (1)");
    return "sold";
  }

  /** Sells, and loses every lease as soon as that has committed. */
  private String sellThen(Loss loss) {
    afterCommit(() -> lose(loss));
    return sell();
  }

  private static String afterCommit(Runnable step) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            step.run();
          }
        });
    return "sold";
  }

  private void lose(Loss loss) {
    if (loss == Loss.KNOWN_AT_ONCE) {
      locks.close();
    } else {
      RedisCommand.send(REDIS.primary(), "DEL", "locktrial:lock:order", "locktrial:lock:customer");
    }
  }
}
