package dev.locktrial.spring;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Holds the lock on the calling thread, reentrantly, until the method and any outer transaction
 * end.
 */
final class ThreadHolder implements LockedMethod.Holder {
  @Override
  public @Nullable Object call(DistributedLock lock, Duration wait, MethodInvocation call)
      throws Exception {
    return lock.withLock(
            wait,
            lease -> {
              if (OuterTransaction.isActive()) {
                OuterTransaction.keep(lease, enterAgain(lock.asLock(), lease));
              }
              return Optional.ofNullable(CurrentLease.during(lease, call));
            })
        .orElse(null);
  }

  @SuppressWarnings("LockNotBeforeTry") // The transaction releases it through the result.
  private static Runnable enterAgain(Lock lock, Lease lease) {
    lock.lock();
    Thread owner = Thread.currentThread();
    // A JTA transaction that times out may complete on another thread.
    return () -> {
      if (Thread.currentThread().equals(owner)) {
        lock.unlock();
      } else {
        lease.close();
      }
    };
  }
}
