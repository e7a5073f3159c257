package dev.locktrial.trial.bench;

import dev.locktrial.inventory.peer.RedisPeers;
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

/** Redisson's own form of each kind. */
final class RedissonKinds {
  /** A semaphore is set up once, as an application would at its start. */
  private final Set<String> prepared = ConcurrentHashMap.newKeySet();

  Client usual(Venue venue) {
    RedissonClient client = Redisson.create(RedisPeers.redisson(venue.url()));
    AutoCloseable shutdown = client::shutdown;
    return switch (venue.lockKind()) {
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
  Client expirable(Venue venue) {
    RedissonClient client = Redisson.create(RedisPeers.redisson(venue.url()));
    return new Client(
        name -> {
          RPermitExpirableSemaphore semaphore = client.getPermitExpirableSemaphore(name);
          if (!prepared.contains(name)) {
            semaphore.trySetPermits(TrialKind.PERMITS);
            prepared.add(name);
          }
          String permit = semaphore.acquire(30, TimeUnit.SECONDS);
          return () -> semaphore.release(permit);
        },
        client::shutdown);
  }

  private AutoCloseable permit(RSemaphore semaphore) throws InterruptedException {
    if (!prepared.contains(semaphore.getName())) {
      semaphore.trySetPermits(TrialKind.PERMITS);
      prepared.add(semaphore.getName());
    }
    semaphore.acquire();
    return semaphore::release;
  }

  private static void pass(RCountDownLatch latch) throws InterruptedException {
    latch.trySetCount(1);
    latch.countDown();
    latch.await();
  }
}
