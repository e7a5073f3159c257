package dev.locktrial.inventory.recipe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.inventory.peer.JdbcPeer;
import dev.locktrial.inventory.peer.RedisPeers;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import org.redisson.Redisson;
import org.redisson.RedissonRedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;

/** A library whose lock is a {@link Lock}, with only its time-outs shortened. */
record StockLock<L extends Lock>(
    Function<String, L> locks, Function<L, Optional<Boolean>> isHeld, Runnable shutDown)
    implements Recipe {
  private static final Duration NODE_RETRY = Duration.ofMillis(20);

  /** {@code RLock}, renewed by its watchdog. */
  static Recipe redisson(LockUrl url, Duration term) {
    RedissonClient client = connect(RedisPeers.redisson(url), term);
    return new StockLock<RLock>(
        client::getLock, lock -> Optional.of(lock.isHeldByCurrentThread()), client::shutdown);
  }

  /** {@code RedissonRedLock}, renewed by the watchdog. It cannot be asked about a bare quorum. */
  @SuppressWarnings("deprecation") // It is still the RedLock that Java users run.
  static Recipe redLock(LockUrl url, Duration term) {
    List<Config> servers = RedisPeers.redissonPerServer(url);
    // Nodes are asked in turn, so a dead one must fail well within the wait, as RedLock requires.
    servers.forEach(node -> node.useSingleServer().setRetryDelay(new ConstantDelay(NODE_RETRY)));
    List<RedissonClient> nodes = servers.stream().map(node -> connect(node, term)).toList();
    return new StockLock<Lock>(
        name ->
            new RedissonRedLock(
                nodes.stream().map(node -> node.getLock(name)).toArray(RLock[]::new)),
        lock -> Optional.empty(),
        () -> nodes.forEach(RedissonClient::shutdown));
  }

  /** {@code JdbcLockRegistry}, with the term as its time to live. It renews nothing by itself. */
  static Recipe springJdbc(LockUrl url, Duration term) {
    HikariDataSource database = new HikariDataSource(JdbcPeer.pool(url));
    JdbcPeer.createTables(database);
    JdbcLockRegistry registry = new JdbcLockRegistry(JdbcPeer.repository(database), term);
    return new StockLock<Lock>(registry::obtain, lock -> Optional.empty(), database::close);
  }

  @Override
  public <T> Optional<T> tryWithLock(String name, Duration wait, Function<Holding, T> work)
      throws InterruptedException {
    L lock = locks.apply(name);
    if (!lock.tryLock(wait.toMillis(), MILLISECONDS)) {
      return Optional.empty();
    }
    try {
      return Optional.of(work.apply(() -> isHeld.apply(lock)));
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    shutDown.run();
  }

  private static RedissonClient connect(Config servers, Duration term) {
    return Redisson.create(servers.setLockWatchdogTimeout(term.toMillis()));
  }
}
