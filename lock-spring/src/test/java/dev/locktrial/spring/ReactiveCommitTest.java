package dev.locktrial.spring;

import static dev.locktrial.testkit.contract.Locks.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the subscriber hears when a lease is lost around a reactive commit. */
@Tag("servers")
class ReactiveCommitTest {
  @AutoClose private static final Cluster REDIS = Clusters.redis();

  private final List<String> endings = new CopyOnWriteArrayList<>();
  private volatile Runnable duringCommit = () -> {};
  private LockService locks;

  @EnableTransactionManagement
  static class Transactions {}

  static class Orders {
    /** Makes Spring create the proxy early, which is the harder case. */
    @Autowired Orders self;

    @Locked(key = "'order'")
    @Transactional
    public Mono<String> place(Supplier<Mono<String>> work) {
      return work.get();
    }

    @Locked(key = "'order'")
    @Transactional
    public Flux<String> placeAll(Supplier<Flux<String>> work) {
      return work.get();
    }

    @Locked(key = "'customer'")
    public Mono<String> serve(Supplier<Mono<String>> work) {
      return work.get();
    }
  }

  private void run(Consumer<Orders> test) {
    Contexts.BARE
        .withPropertyValues("locktrial.url=" + REDIS.url() + "?sitOut=0s")
        .withAllowCircularReferences(true)
        .withUserConfiguration(Transactions.class)
        .withBean(RecordedTransactions.class, () -> new RecordedTransactions(this::end))
        .withBean(Orders.class)
        .run(context -> {
          locks = context.getBean(LockService.class);
          test.accept(context.getBean(Orders.class));
        });
  }

  private void end(String ending) {
    if (ending.equals("commit")) {
      duringCommit.run();
    }
    endings.add(ending);
  }

  @Test
  void aLossDuringTheCommitLeavesAMonoItsValue() {
    run(orders ->
        assertThat(orders.place(() -> losingInCommit(Mono.just("sold"))).block())
            .isEqualTo("sold"));
    assertThat(endings).containsExactly("commit");
  }

  @Test
  void aLossDuringTheCommitLetsAFluxComplete() {
    run(orders ->
        assertThat(orders.placeAll(() -> losingInCommit(Flux.just("a", "b"))).collectList().block())
            .containsExactly("a", "b"));
    assertThat(endings).containsExactly("commit");
  }

  @Test
  void aFailureThatCommitsStaysAsItIs() {
    run(orders ->
        assertThatThrownBy(orders.place(() -> losingInCommit(Mono.error(new IOException())))::block)
            .hasCauseInstanceOf(IOException.class));
    assertThat(endings).containsExactly("commit");
  }

  @Test
  void aLossThatOnlyTheReleaseFindsIsHiddenByEveryCallAroundTheCommit() {
    duringCommit =
        () ->
            RedisCommand.send(
                REDIS.primary(), "DEL", "locktrial:lock:order", "locktrial:lock:customer");
    run(orders ->
        assertThat(orders.serve(() -> orders.place(() -> Mono.just("sold"))).block())
            .isEqualTo("sold"));
    assertThat(endings).containsExactly("commit");
  }

  @Test
  void aLossBeforeTheCommitIsReportedOnceTheTransactionHasRolledBack() {
    run(orders -> {
      assertThatThrownBy(
              orders.place(() -> Mono.<String>never().doOnSubscribe(work -> locks.close()))::block)
          .isInstanceOf(LeaseLostException.class);
      assertThat(endings).containsExactly("rollback");
    });
  }

  @Test
  void workThatGoesOnAfterACommitIsStillCancelledButDoesNotLookRolledBack() {
    run(orders ->
        assertThatThrownBy(
                orders.serve(() ->
                    orders
                        .place(() -> Mono.just("sold"))
                        .doOnNext(sold -> locks.close())
                        .then(Mono.never()))
                    ::block)
            .isInstanceOf(LeaseLostAfterCommitException.class));
    assertThat(endings).containsExactly("commit");
  }

  private <T> T losingInCommit(T work) {
    Lease lease = CurrentLease.get();
    duringCommit =
        () -> {
          CompletableFuture<Void> heard = new CompletableFuture<>();
          lease.onLost(() -> heard.complete(null));
          locks.close();
          result(heard);
        };
    return work;
  }
}
