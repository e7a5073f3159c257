package dev.locktrial.spring;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Holds the lock until the method's future and any outer transaction are complete. The wait is on
 * the calling thread, so that the method runs with its transaction and security context.
 */
final class FutureHolder implements LockedMethod.Holder {
  private final ServiceShutdown shutdown;

  FutureHolder(ServiceShutdown shutdown) {
    this.shutdown = shutdown;
  }

  @Override
  public Object call(DistributedLock lock, Duration wait, MethodInvocation invocation)
      throws Exception {
    Lease lease;
    try {
      lease = lock.acquire(wait);
    } catch (LockException e) {
      return CompletableFuture.failedFuture(e);
    }
    shutdown.runningFutures.incrementAndGet();
    SharedLease held = new SharedLease(lease);
    if (OuterTransaction.isActive() && held.retain()) {
      OuterTransaction.keep(held.call, held::release);
    }
    CompletionStage<?> work;
    try {
      work = stage(CurrentLease.during(held.call, invocation));
    } catch (LeaseLostException e) {
      afterRelease(held, e);
      throw held.call.failureFor(e);
    } catch (Exception | Error e) {
      afterRelease(held, e);
      throw e;
    }
    // Not a stage of the work: cancelling one of those would skip the release.
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    work.whenCompleteAsync(
        (value, failure) -> {
          Throwable problem = afterRelease(held, asHeard(held.call, failure));
          if (problem == null) {
            result.complete(value);
          } else {
            result.completeExceptionally(problem);
          }
        },
        SharedLease.RELEASES);
    return result;
  }

  private static @Nullable Throwable asHeard(LockedCall call, @Nullable Throwable failure) {
    Throwable cause = failure instanceof CompletionException wrapper ? wrapper.getCause() : failure;
    return cause instanceof LeaseLostException loss ? call.failureFor(loss) : failure;
  }

  /** Gives the work's failure or, if it had none, that of the release. */
  private @Nullable Throwable afterRelease(SharedLease held, @Nullable Throwable failure) {
    try {
      held.release();
    } catch (RuntimeException e) {
      if (e instanceof LeaseLostException loss && !held.call.reports(loss)) {
        return failure;
      }
      if (failure == null) {
        return e;
      }
      failure.addSuppressed(e);
    } finally {
      shutdown.runningFutures.decrementAndGet();
    }
    return failure;
  }

  private static CompletionStage<?> stage(@Nullable Object returned) {
    if (returned instanceof CompletionStage<?> stage) {
      return stage;
    }
    CompletableFuture<@Nullable Object> done = new CompletableFuture<>();
    SharedLease.RELEASES.execute(() -> {
      try {
        done.complete(returned instanceof Future<?> future ? future.get() : null);
      } catch (ExecutionException e) {
        done.completeExceptionally(Objects.requireNonNullElse(e.getCause(), e));
      } catch (InterruptedException | RuntimeException e) {
        done.completeExceptionally(e);
      }
    });
    return done;
  }
}
