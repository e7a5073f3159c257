package dev.locktrial.inventory.recipe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.locktrial.inventory.peer.CuratorPeer;
import dev.locktrial.spi.Keys;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;

/** {@code InterProcessMutex}, with the term as its session time-out. */
final class StockCurator implements Recipe {
  private final CuratorFramework client;

  StockCurator(LockUrl url, Duration term) throws InterruptedException {
    int millis = Math.toIntExact(term.toMillis());
    client = CuratorPeer.builder(url).sessionTimeoutMs(millis).connectionTimeoutMs(millis).build();
    client.start();
    client.blockUntilConnected();
  }

  @Override
  public <T> Optional<T> tryWithLock(String name, Duration wait, Function<Holding, T> work)
      throws Exception {
    InterProcessMutex mutex = new InterProcessMutex(client, "/locks/" + Keys.of(name));
    if (!mutex.acquire(wait.toMillis(), MILLISECONDS)) {
      return Optional.empty();
    }
    try {
      return Optional.of(work.apply(() -> Optional.of(mutex.isAcquiredInThisProcess())));
    } finally {
      mutex.release();
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
