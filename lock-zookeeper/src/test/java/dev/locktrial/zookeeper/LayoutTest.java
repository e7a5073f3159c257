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
import static dev.locktrial.testkit.contract.Locks.tokenOf;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.zookeeper.Operator.withNoSitOut;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Inspector;
import dev.locktrial.testkit.contract.Locks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the backend keeps in ZooKeeper, and how it copes when others change that. */
@Tag("servers")
class LayoutTest {
  private InProcessServer server;
  private CuratorFramework operator;
  private LockService locks;
  private final String name = newName();

  @BeforeEach
  void start(@TempDir Path directory) throws Exception {
    server = new InProcessServer(directory);
    operator = Operator.curator(server.url());
    locks = LockService.connect(withNoSitOut(with(server.url(), "lease=4s")));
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
        .untilAsserted(() ->
            assertThat(operator.getChildren().forPath("/locktrial")).containsExactly("@format"));
    assertThat(locks.mutex(name).acquire(Duration.ZERO).fencingToken())
        .isGreaterThan(before.fencingToken());
  }

  @Test
  void everyAttemptSucceedsWhileTheReaperUndoesSharedTransactions() {
    AtomicBoolean done = new AtomicBoolean();
    Future<Boolean> reaper =
        inBackground(() -> {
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
    try (LockService second = LockService.connect(withNoSitOut(server.url()))) {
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
    try (LockService second = LockService.connect(withNoSitOut(server.url()))) {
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
    try (LockService nested = LockService.connect(withNoSitOut(server.url() + "/apps/shop/"));
        Lease held = take(locks, name)) {
      assertThat(isFree(nested, name)).isTrue();

      operator.delete().deletingChildrenIfNeeded().forPath("/apps");

      assertThat(isFree(nested, name)).isTrue();
      assertThat(operator.getData().forPath("/apps/shop/@format")).asString().startsWith("2 ");
      assertThat(held.isValid()).isTrue();
    }
  }

  @Test
  void anUnknownFormatIsRefused() throws Exception {
    operator.setData().forPath("/locktrial/@format", new byte[] {'3'});

    assertThatThrownBy(() -> LockService.connect(withNoSitOut(server.url())))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("format '3'");
  }

  @Test
  void aRootOfFormat1StaysSoAndItsTokensAreZxids() throws Exception {
    operator.create().creatingParentsIfNeeded().forPath("/old/@format", new byte[] {'1'});

    try (LockService old = LockService.connect(with(server.url() + "/old", "lease=30s"));
        Lease lease = old.mutex(name).acquire(Duration.ZERO)) {
      String parent = "/old/" + name;
      String node = parent + "/" + operator.getChildren().forPath(parent).get(0);

      assertThat(lease.fencingToken() >> 10)
          .isEqualTo(operator.checkExists().forPath(node).getCzxid());
      assertThat(operator.getData().forPath("/old/@format")).asString().isEqualTo("1");
      assertThat(old.guarantees())
          .isEqualTo(Guarantees.except("zookeeper", Set.of(Hazard.RESTORE)));
    }
  }

  @Test
  void tokensRiseWhileOtherServicesConnectAndZxidsLeaveTheirRange() {
    List<Long> tokens = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      try (LockService other = LockService.connect(withNoSitOut(server.url()))) {
        tokens.add(tokenOf(take(other, name)));
        tokens.add(tokenOf(take(locks, name)));
        // As an election does, but with no new connection.
        server.setZxid((round + 1L) << 32);
        tokens.add(tokenOf(locks.mutex(name).acquire(Duration.ZERO)));
        tokens.add(tokenOf(take(other, name)));
      }
    }

    assertThat(tokens).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void anInspectorSeesTheHoldersTokenWhoeverHasConnectedSince() {
    LockService.connect(withNoSitOut(server.url())).close();
    try (Lease lease = take(locks, name)) {
      LockService.connect(withNoSitOut(server.url())).close();

      eventually()
          .untilAsserted(() ->
              assertThat(Inspector.of(server.url()).holders(name))
                  .extracting(Claimant::token)
                  .containsExactly(OptionalLong.of(lease.fencingToken())));
    }
  }

  @Test
  void aRestoreIsDeclaredAndSoIsAReplacementWithNoSitOut() {
    assertThat(EnumSet.complementOf(EnumSet.copyOf(locks.guarantees().exclusiveThrough())))
        .containsExactly(Hazard.REPLACEMENT, Hazard.RESTORE);
    assertThat(EnumSet.complementOf(EnumSet.copyOf(locks.guarantees().risingTokensThrough())))
        .containsExactly(Hazard.REPLACEMENT);
  }

  private long grantsOf(int attempts, String prefix) {
    return IntStream.range(0, attempts).filter(i -> isFree(locks, prefix + "-" + i % 3)).count();
  }
}
