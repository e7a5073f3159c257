package dev.locktrial.spring;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Holds the lock on the calling thread, reentrantly, until the method and any outer transaction
 * end.
 */
final class ThreadHolder implements LockedMethod.Holder {
  /** How the method ended. It is kept here because the release may throw afterwards. */
  private record Ending(LockedCall call, @Nullable Object result, @Nullable Exception failure) {}

  @Override
  public @Nullable Object call(DistributedLock lock, Duration wait, MethodInvocation invocation)
      throws Exception {
    List<Ending> ended = new ArrayList<>(1);
    try {
      lock.withLock(wait, lease -> ended.add(run(lock, new LockedCall(lease), invocation)));
    } catch (LeaseLostException loss) {
      if (ended.isEmpty()) {
        throw loss;
      }
      if (ended.get(0).call.reports(loss)) {
        Exception failure = ended.get(0).failure;
        if (failure == null) {
          throw loss;
        }
        failure.addSuppressed(loss);
      }
    }
    Ending ending = ended.get(0);
    if (ending.failure != null) {
      throw ending.failure;
    }
    return ending.result;
  }

  private static Ending run(DistributedLock lock, LockedCall call, MethodInvocation invocation) {
    if (OuterTransaction.isActive()) {
      OuterTransaction.keep(call, enterAgain(lock.asLock(), call.lease));
    }
    try {
      return new Ending(call, CurrentLease.during(call, invocation), null);
    } catch (LeaseLostException loss) {
      return new Ending(call, null, call.failureFor(loss));
    } catch (Exception e) {
      return new Ending(call, null, e);
    }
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
