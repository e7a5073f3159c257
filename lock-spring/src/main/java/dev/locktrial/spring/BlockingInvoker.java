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
final class BlockingInvoker implements LockedMethod.Invoker {
  /** What the method returned or threw. It is saved because the release may throw afterwards. */
  private record Result(LockedCall call, @Nullable Object value, @Nullable Exception failure) {}

  @Override
  public @Nullable Object call(DistributedLock lock, Duration wait, MethodInvocation invocation)
      throws Exception {
    List<Result> ended = new ArrayList<>(1);
    try {
      lock.withLock(wait, lease -> ended.add(run(lock, new LockedCall(lease), invocation)));
    } catch (LeaseLostException loss) {
      if (ended.isEmpty()) {
        throw loss;
      }
      if (ended.getFirst().call.shouldThrow(loss)) {
        Exception failure = ended.getFirst().failure;
        if (failure == null) {
          throw loss;
        }
        failure.addSuppressed(loss);
      }
    }
    Result result = ended.getFirst();
    if (result.failure != null) {
      throw result.failure;
    }
    return result.value;
  }

  private static Result run(DistributedLock lock, LockedCall call, MethodInvocation invocation) {
    if (OuterTransaction.isActive()) {
      OuterTransaction.keep(call, enterAgain(lock.asLock(), call.lease));
    }
    try {
      return new Result(call, CurrentLease.proceed(call, invocation), null);
    } catch (LeaseLostException loss) {
      return new Result(call, null, call.failureFor(loss));
    } catch (Exception e) {
      return new Result(call, null, e);
    }
  }

  /** Takes the reentrant lock once more for an outer transaction, and returns its release. */
  @SuppressWarnings("LockNotBeforeTry") // The transaction runs the returned release.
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
