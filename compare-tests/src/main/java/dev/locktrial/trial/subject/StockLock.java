package dev.locktrial.trial.subject;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.spi.LockUrl;
import dev.locktrial.trial.peer.CuratorPeer;
import dev.locktrial.trial.peer.JdbcPeer;
import dev.locktrial.trial.peer.RedisPeers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.redisson.Redisson;
import org.redisson.RedissonRedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;

/** The popular libraries as users run them. Only their time-outs are shortened. */
final class StockLock {
  private StockLock() {}

  /** {@code RLock}, renewed by its watchdog. */
  static final class OfRedisson extends Connected<Clients> {
    OfRedisson() {
      super(Servers.REDIS_SENTINEL);
    }

    @Override
    Clients open(String url, Duration term) {
      return Clients.of(List.of(RedisPeers.redisson(parse(url))), term);
    }

    @Override
    public void tryWithLock(String name, Duration wait, Consumer<Held> work)
        throws InterruptedException {
      RLock lock = client().each().get(0).getLock(name);
      run(lock, wait, work, answering(lock::isHeldByCurrentThread));
    }
  }

  /** {@code RedissonRedLock}, renewed by the watchdog. It cannot be asked about a bare quorum. */
  static final class OfRedLock extends Connected<Clients> {
    private static final Duration NODE_RETRY = Duration.ofMillis(20);

    OfRedLock() {
      super(Servers.REDLOCK);
    }

    @Override
    Clients open(String url, Duration term) {
      List<Config> nodes = RedisPeers.redissonPerServer(parse(url));
      // Nodes are asked in turn, so a dead one must fail well within the wait, as RedLock requires.
      nodes.forEach(node -> node.useSingleServer().setRetryDelay(new ConstantDelay(NODE_RETRY)));
      return Clients.of(nodes, term);
    }

    @Override
    @SuppressWarnings("deprecation") // It is still the RedLock that Java users run.
    public void tryWithLock(String name, Duration wait, Consumer<Held> work)
        throws InterruptedException {
      RLock[] parts =
          client().each().stream().map(node -> node.getLock(name)).toArray(RLock[]::new);
      run(new RedissonRedLock(parts), wait, work, Held.SILENT);
    }
  }

  /** {@code InterProcessMutex}, with the term as its session time-out. */
  static final class OfCurator extends Connected<CuratorFramework> {
    OfCurator() {
      super(Servers.ZOOKEEPER);
    }

    @Override
    CuratorFramework open(String url, Duration term) throws InterruptedException {
      int millis = Math.toIntExact(term.toMillis());
      CuratorFramework client =
          CuratorPeer.builder(parse(url))
              .sessionTimeoutMs(millis)
              .connectionTimeoutMs(millis)
              .build();
      client.start();
      client.blockUntilConnected();
      return client;
    }

    @Override
    public void tryWithLock(String name, Duration wait, Consumer<Held> work) throws Exception {
      InterProcessMutex mutex = new InterProcessMutex(client(), "/locks/" + name);
      if (mutex.acquire(wait.toMillis(), MILLISECONDS)) {
        try {
          work.accept(answering(mutex::isAcquiredInThisProcess));
        } finally {
          mutex.release();
        }
      }
    }
  }

  /** {@code JdbcLockRegistry}, with the term as its time to live. It renews nothing by itself. */
  static final class OfSpringJdbc extends Connected<Registry> {
    OfSpringJdbc() {
      super(Servers.POSTGRES);
    }

    @Override
    Registry open(String url, Duration term) {
      HikariDataSource database = new HikariDataSource(JdbcPeer.pool(parse(url)));
      JdbcPeer.createTables(database);
      return new Registry(new JdbcLockRegistry(JdbcPeer.repository(database), term), database);
    }

    @Override
    public void tryWithLock(String name, Duration wait, Consumer<Held> work)
        throws InterruptedException {
      run(client().locks().obtain(name), wait, work, Held.SILENT);
    }
  }

  record Clients(List<RedissonClient> each) implements AutoCloseable {
    static Clients of(List<Config> servers, Duration term) {
      return new Clients(
          servers.stream()
              .map(config -> Redisson.create(config.setLockWatchdogTimeout(term.toMillis())))
              .toList());
    }

    @Override
    public void close() {
      each.forEach(RedissonClient::shutdown);
    }
  }

  record Registry(JdbcLockRegistry locks, HikariDataSource database) implements AutoCloseable {
    @Override
    public void close() {
      database.close();
    }
  }

  private static void run(
      Lock lock, Duration wait, Consumer<TrialLock.Held> work, TrialLock.Held held)
      throws InterruptedException {
    if (lock.tryLock(wait.toMillis(), MILLISECONDS)) {
      try {
        work.accept(held);
      } finally {
        lock.unlock();
      }
    }
  }

  private static TrialLock.Held answering(BooleanSupplier isHeld) {
    return new TrialLock.Held() {
      @Override
      public Optional<Boolean> valid() {
        return Optional.of(isHeld.getAsBoolean());
      }
    };
  }

  private static LockUrl parse(String url) {
    return new LockUrl(url, Map.of());
  }
}
