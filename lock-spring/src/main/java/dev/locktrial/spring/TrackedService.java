package dev.locktrial.spring;

import dev.locktrial.DistributedLock;
import dev.locktrial.DistributedReadWriteLock;
import dev.locktrial.Guarantees;
import dev.locktrial.Kind;
import dev.locktrial.Latch;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.Set;

/** The service as the application sees it: each lease counts among the {@link OpenLeases}. */
record TrackedService(LockService service, OpenLeases open) implements LockService {
  @Override
  public DistributedLock mutex(String name) {
    return track(service.mutex(name));
  }

  @Override
  public DistributedLock fairMutex(String name) {
    return track(service.fairMutex(name));
  }

  @Override
  public DistributedLock multiLock(String... names) {
    return track(service.multiLock(names));
  }

  @Override
  public DistributedReadWriteLock readWriteLock(String name) {
    record Sides(DistributedLock read, DistributedLock write) implements DistributedReadWriteLock {}

    DistributedReadWriteLock lock = service.readWriteLock(name);
    return new Sides(track(lock.read()), track(lock.write()));
  }

  @Override
  public DistributedLock semaphore(String name, int permits) {
    return track(service.semaphore(name, permits));
  }

  @Override
  public DistributedLock expiringSemaphore(String name, int permits, Duration lifetime) {
    return track(service.expiringSemaphore(name, permits, lifetime));
  }

  @Override
  public Latch latch(String name, int count) {
    return service.latch(name, count);
  }

  @Override
  public Set<Kind> kinds() {
    return service.kinds();
  }

  @Override
  public Guarantees guarantees() {
    return service.guarantees();
  }

  @Override
  public void close() {
    service.close();
  }

  @Override
  public String toString() {
    return service.toString();
  }

  private DistributedLock track(DistributedLock lock) {
    return new TrackedLock(lock, open);
  }
}
