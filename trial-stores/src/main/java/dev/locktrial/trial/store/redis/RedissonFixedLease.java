package dev.locktrial.trial.store.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.locktrial.trial.subject.TrialLock;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;

/**
 * An {@code RLock} with an explicit lease, which turns Redisson's watchdog off. Both {@code
 * isLocked()} checks ask whether anyone holds it, not whether this thread does.
 */
final class RedissonFixedLease implements TrialLock {
  private static final long SLEEP_MILLIS = 10;

  private final RedissonClient client;
  private final Duration term;

  RedissonFixedLease(String url, Duration term) {
    this.client = Redisson.create(RedisUrls.redisson(new LockUrl(url, Map.of())));
    this.term = term;
  }

  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work)
      throws InterruptedException {
    RLock lock = client.getLock(name);
    long deadline = System.nanoTime() + wait.toNanos();
    while (lock.isLocked() || !lock.tryLock(0, term.toMillis(), MILLISECONDS)) {
      if (System.nanoTime() - deadline >= 0) {
        return;
      }
      Thread.sleep(SLEEP_MILLIS);
    }
    try {
      work.accept(Held.SILENT);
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
