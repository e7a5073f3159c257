package dev.locktrial.trial.store.zookeeper;

import static java.util.stream.Collectors.joining;

import dev.locktrial.spi.Keys;
import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.trial.subject.TrialLock;
import dev.locktrial.trial.subject.TrialLock.Held;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.barriers.DistributedDoubleBarrier;
import org.apache.curator.framework.recipes.locks.InterProcessLock;
import org.apache.curator.framework.recipes.locks.InterProcessMultiLock;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.framework.recipes.locks.InterProcessReadWriteLock;
import org.apache.curator.framework.recipes.locks.InterProcessSemaphoreV2;
import org.apache.curator.retry.ExponentialBackoffRetry;

/** Curator's own locks, with its default settings. */
final class CuratorLocks {
  static final int DEFAULT_PORT = 2181;

  private CuratorLocks() {}

  /** Points Curator at the URL's servers, with the retry policy of its getting-started guide. */
  static CuratorFrameworkFactory.Builder builder(LockUrl url) {
    return CuratorFrameworkFactory.builder()
        .connectString(
            url.addresses(DEFAULT_PORT).stream().map(Address::toString).collect(joining(",")))
        // Tracking would swap the URL's addresses, which may be proxies, for the servers' own.
        .ensembleTracker(false)
        .retryPolicy(new ExponentialBackoffRetry(1000, 3));
  }

  /** {@code InterProcessMutex}, with the term as its session time-out. */
  static TrialLock openForTrial(String url, Duration term) throws InterruptedException {
    int millis = Math.toIntExact(term.toMillis());
    CuratorFramework client =
        builder(new LockUrl(url, Map.of()))
            .sessionTimeoutMs(millis)
            .connectionTimeoutMs(millis)
            .build();
    client.start();
    client.blockUntilConnected();
    return new TrialLock() {
      @Override
      public void tryWithLock(String name, Duration wait, Consumer<Held> work) throws Exception {
        InterProcessMutex mutex = new InterProcessMutex(client, "/locks/" + Keys.of(name));
        if (mutex.acquire(wait.toMillis(), TimeUnit.MILLISECONDS)) {
          try {
            work.accept(Held.asking(mutex::isAcquiredInThisProcess));
          } finally {
            mutex.release();
          }
        }
      }

      @Override
      public void close() {
        client.close();
      }
    };
  }

  /**
   * Curator's lock of the target's kind. Its mutex is already fair, and the nearest thing that it
   * has to a latch is a barrier.
   *
   * @param root the path of the locks, which ends in a slash
   */
  static Client openForBenchmark(BenchTarget target, String root) {
    CuratorFramework client = builder(target.url()).build();
    client.start();
    return switch (target.lockKind()) {
      case MUTEX, FAIR ->
          new Client(name -> hold(new InterProcessMutex(client, root + name)), client);
      case READ_WRITE ->
          new Client(
              name -> hold(new InterProcessReadWriteLock(client, root + name).writeLock()),
              name -> hold(new InterProcessReadWriteLock(client, root + name).readLock()),
              client);
      case SEMAPHORE ->
          new Client(
              name -> new InterProcessSemaphoreV2(client, root + name, TrialKind.PERMITS).acquire(),
              client);
      case LATCH ->
          Client.ofLatches(
              name -> new DistributedDoubleBarrier(client, root + name, 1).enter(), client);
      case MULTI ->
          new Client(
              name -> hold(new InterProcessMultiLock(client, TrialKind.namesWith(root + name))),
              client);
    };
  }

  private static AutoCloseable hold(InterProcessLock lock) throws Exception {
    lock.acquire();
    return lock::release;
  }
}
