package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Hazard;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.contract.Locks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the backend keeps in ZooKeeper, and how it copes when others change that. */
class LayoutTest {
  private InProcessServer server;
  private CuratorFramework operator;
  private LockService locks;
  private final String name = newName();

  @BeforeEach
  void start(@TempDir Path directory) throws Exception {
    server = new InProcessServer(directory);
    operator = Operator.curator(server.url());
    locks = LockService.connect(with(server.url(), "lease=4s"));
  }

  @AfterEach
  void stop() throws IOException {
    locks.close();
    operator.close();
    server.close();
  }

  @Test
  void aStockMutexOnTheSamePathTakesTurnsWithOurs() throws Exception {
    InterProcessMutex stock = new InterProcessMutex(operator, Operator.path(name));
    Lease before = take(locks, name);
    assertThat(stock.acquire(0, TimeUnit.SECONDS)).isFalse();
    before.close();

    assertThat(stock.acquire(0, TimeUnit.SECONDS)).isTrue();
    assertThat(isFree(locks, name)).isFalse();
    CompletableFuture<Lease> after = queue(locks, name);
    stock.release();

    assertThat(result(after).fencingToken()).isGreaterThan(before.fencingToken());
  }

  @Test
  void oldNamesAreReapedAndTokensStillRiseWhenOneReturns() throws Exception {
    Lease before = take(locks, name);
    before.close();
    IntStream.range(0, 50).forEach(i -> take(locks, newName()).close());

    server.reapContainers();

    eventually()
        .untilAsserted(
            () ->
                assertThat(operator.getChildren().forPath("/locktrial"))
                    .containsExactly("@format"));
    assertThat(locks.mutex(name).acquire(Duration.ZERO).fencingToken())
        .isGreaterThan(before.fencingToken());
  }

  @Test
  void everyAttemptSucceedsWhileTheReaperUndoesSharedTransactions() {
    AtomicBoolean done = new AtomicBoolean();
    Future<Boolean> reaper =
        inBackground(
            () -> {
              while (!done.get()) {
                server.reapContainers();
                Thread.sleep(5);
              }
              return true;
            });
    try {
      List<Future<Long>> granted =
          IntStream.range(0, 16)
              .mapToObj(thread -> inBackground(() -> grantsOf(100, "thread" + thread)))
              .toList();

      assertThat(granted.stream().map(Locks::result)).containsOnly(100L);
    } finally {
      done.set(true);
      result(reaper);
    }
  }

  @Test
  void renewalsShareTransactionsAndOnlyTheLeaseWhoseNodeWasDeletedIsLost() throws Exception {
    Lease victim = take(locks, name);
    List<Lease> others =
        Stream.generate(() -> locks.mutex(newName()).acquireAsync(PATIENCE))
            .limit(300)
            .toList()
            .stream()
            .map(Locks::result)
            .toList();
    long zxid = server.getZxid();
    long start = System.nanoTime();

    operator.delete().forPath(Operator.queue(operator, name).get(0));

    eventually().until(() -> !victim.isValid());
    assertThatThrownBy(victim::close).hasMessageContaining("no longer has it");
    assertValidThroughout(others.get(0), Duration.ofMillis(2500));
    assertThat(others).allMatch(Lease::isValid);
    long renewals = others.size() * since(start).dividedBy(Duration.ofMillis(800));
    assertThat(server.getZxid() - zxid).isLessThan(renewals / 2);
  }

  @Test
  void aWaiterWhoseNodeWasDeletedQueuesAgain() throws Exception {
    InterProcessMutex stock = new InterProcessMutex(operator, Operator.path(name));
    stock.acquire();
    CompletableFuture<Lease> waiter = queue(locks, name);
    String deleted = List.copyOf(stock.getParticipantNodes()).get(1);

    operator.delete().forPath(deleted);
    stock.release();

    assertThat(result(waiter).isValid()).isTrue();
    assertThat(Operator.queue(operator, name)).hasSize(1).doesNotContain(deleted);
  }

  @Test
  void aWaiterWatchesOnlyItsPredecessorAndPollsWithoutWriting() throws Exception {
    InterProcessMutex stock = new InterProcessMutex(operator, Operator.path(name));
    stock.acquire();
    try (LockService second = LockService.connect(server.url())) {
      CompletableFuture<Lease> ahead = queue(locks, name);
      CompletableFuture<Lease> behind = queue(second, name);
      List<String> nodes = List.copyOf(stock.getParticipantNodes());
      long zxid = server.getZxid();

      eventually().during(Duration.ofMillis(1200)).until(() -> server.getZxid() == zxid);

      assertThat(server.getZKDatabase().getDataTree().getWatchesByPath().toMap())
          .containsOnlyKeys(nodes.get(0), nodes.get(1));
      assertThat(List.of(ahead, behind)).noneMatch(CompletableFuture::isDone);
    }
  }

  @Test
  void aQueueWhoseNumbersWrapAroundDrainsAndStartsAgain() throws Exception {
    Lease holder = take(locks, name);
    server.setNextNumber(Operator.path(name), Integer.MAX_VALUE);
    try (LockService second = LockService.connect(server.url())) {
      for (int attempt = 0; attempt < 3; attempt++) {
        assertThatThrownBy(() -> second.mutex(name).tryAcquire(Duration.ZERO))
            .isInstanceOf(LockUnavailableException.class)
            .hasMessageContaining("sequence numbers");
      }
      holder.close();

      assertThat(take(second, name).fencingToken()).isGreaterThan(holder.fencingToken());
    }
  }

  @Test
  void rootsAreCreatedAsNeededAndKeepTheirLocksApart() throws Exception {
    try (LockService nested = LockService.connect(server.url() + "/apps/shop/");
        Lease held = take(locks, name)) {
      assertThat(isFree(nested, name)).isTrue();

      operator.delete().deletingChildrenIfNeeded().forPath("/apps");

      assertThat(isFree(nested, name)).isTrue();
      assertThat(operator.getData().forPath("/apps/shop/@format")).asString().isEqualTo("1");
      assertThat(held.isValid()).isTrue();
    }
  }

  @Test
  void anUnknownFormatIsRefused() throws Exception {
    operator.setData().forPath("/locktrial/@format", new byte[] {'2'});

    assertThatThrownBy(() -> LockService.connect(server.url()))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("format '2'");
  }

  @Test
  void exclusionAndRisingTokensAreDeclaredThroughEveryHazard() {
    assertThat(locks.guarantees().backend()).isEqualTo("zookeeper");
    assertThat(locks.guarantees().exclusiveThrough()).containsExactly(Hazard.values());
    assertThat(locks.guarantees().risingTokensThrough()).containsExactly(Hazard.values());
  }

  private long grantsOf(int attempts, String prefix) {
    return IntStream.range(0, attempts).filter(i -> isFree(locks, prefix + "-" + i % 3)).count();
  }
}
