package dev.locktrial.spring;

import dev.locktrial.LockService;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import org.springframework.integration.support.locks.ExpirableLockRegistry;

/**
 * Spring Integration's lock registry over a {@link LockService}. Its locks are reentrant mutexes,
 * named by their keys' {@code toString()}, and are renewed for as long as they are held.
 * Thread-safe.
 */
public final class LocktrialLockRegistry implements ExpirableLockRegistry<Lock> {
  private final LockService service;

  public LocktrialLockRegistry(LockService service) {
    this.service = Objects.requireNonNull(service, "service");
  }

  @Override
  public Lock obtain(Object lockKey) {
    return service.mutex(KeyExpression.text(lockKey)).asLock();
  }

  /** Does nothing, because a service keeps nothing for a lock that is not in use. */
  @Override
  public void expireUnusedOlderThan(long age) {}
}
