package dev.locktrial.inventory.recipe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.locktrial.inventory.peer.RedisPeers;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;

/**
 * An {@code RLock} with an explicit lease, which turns Redisson's watchdog off. Both {@code
 * isLocked()} checks ask whether anyone holds it, not whether this thread does.
 */
final class RedissonFixedLease implements Recipe {
  private static final long SLEEP_MILLIS = 10;

  private final RedissonClient client;
  private final Duration term;

  RedissonFixedLease(LockUrl url, Duration term) {
    this.client = Redisson.create(RedisPeers.redisson(url));
    this.term = term;
  }

  @Override
  public <T> Optional<T> tryWithLock(String name, Duration wait, Function<Holding, T> work)
      throws InterruptedException {
    RLock lock = client.getLock(name);
    long deadline = System.nanoTime() + wait.toNanos();
    while (lock.isLocked() || !lock.tryLock(0, term.toMillis(), MILLISECONDS)) {
      if (System.nanoTime() - deadline >= 0) {
        return Optional.empty();
      }
      Thread.sleep(SLEEP_MILLIS);
    }
    try {
      return Optional.of(work.apply(Holding.SILENT));
    } finally {
      if (lock.isLocked()) {
        lock.unlock();
      }
    }
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
