package dev.locktrial.trial.store.redis;

import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.subject.TrialKind;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RCountDownLatch;
import org.redisson.api.RLock;
import org.redisson.api.RPermitExpirableSemaphore;
import org.redisson.api.RSemaphore;
import org.redisson.api.RedissonClient;

/** Redisson's own lock of each kind, for the benchmark. */
final class RedissonKinds {
  /** A semaphore is set up once, as an application would at its start. */
  private final Set<String> prepared = ConcurrentHashMap.newKeySet();

  Client usual(BenchTarget target) {
    RedissonClient client = Redisson.create(RedisUrls.redisson(target.url()));
    AutoCloseable shutdown = client::shutdown;
    return switch (target.lockKind()) {
      case MUTEX -> Client.ofLocks(client::getLock, shutdown);
      case FAIR -> Client.ofLocks(client::getFairLock, shutdown);
      case READ_WRITE ->
          new Client(
              name -> Client.hold(client.getReadWriteLock(name).writeLock()),
              name -> Client.hold(client.getReadWriteLock(name).readLock()),
              shutdown);
      case SEMAPHORE -> new Client(name -> permit(client.getSemaphore(name)), shutdown);
      case LATCH -> Client.ofLatches(name -> pass(client.getCountDownLatch(name)), shutdown);
      case MULTI ->
          Client.ofLocks(
              name ->
                  client.getMultiLock(
                      TrialKind.namesWith(name).stream()
                          .map(client::getLock)
                          .toArray(RLock[]::new)),
              shutdown);
    };
  }

  /** The only one of Redisson's semaphores that gets a crashed holder's permit back. */
  Client expirable(BenchTarget target) {
    RedissonClient client = Redisson.create(RedisUrls.redisson(target.url()));
    return new Client(
        name -> {
          RPermitExpirableSemaphore semaphore = client.getPermitExpirableSemaphore(name);
          prepareOnce(name, () -> semaphore.trySetPermits(TrialKind.PERMITS));
          String permit = semaphore.acquire(30, TimeUnit.SECONDS);
          return () -> semaphore.release(permit);
        },
        client::shutdown);
  }

  private AutoCloseable permit(RSemaphore semaphore) throws InterruptedException {
    prepareOnce(semaphore.getName(), () -> semaphore.trySetPermits(TrialKind.PERMITS));
    semaphore.acquire();
    return semaphore::release;
  }

  private void prepareOnce(String name, Runnable setPermits) {
    if (!prepared.contains(name)) {
      setPermits.run();
      prepared.add(name);
    }
  }

  private static void pass(RCountDownLatch latch) throws InterruptedException {
    latch.trySetCount(1);
    latch.countDown();
    latch.await();
  }
}
