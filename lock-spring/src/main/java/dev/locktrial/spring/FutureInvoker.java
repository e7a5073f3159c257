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
final class FutureInvoker implements LockedMethod.Invoker {
  private final ServiceShutdown shutdown;

  FutureInvoker(ServiceShutdown shutdown) {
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
      work = stage(CurrentLease.proceed(held.call, invocation));
    } catch (LeaseLostException e) {
      release(held, e);
      throw held.call.failureFor(e);
    } catch (Exception | Error e) {
      release(held, e);
      throw e;
    }
    // The caller gets a separate future. If it cancelled a dependent stage, no release would run.
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    work.whenCompleteAsync(
        (value, failure) -> {
          Throwable problem = release(held, forCaller(held.call, failure));
          if (problem == null) {
            result.complete(value);
          } else {
            result.completeExceptionally(problem);
          }
        },
        SharedLease.RELEASES);
    return result;
  }

  private static @Nullable Throwable forCaller(LockedCall call, @Nullable Throwable failure) {
    Throwable cause = failure instanceof CompletionException wrapper ? wrapper.getCause() : failure;
    return cause instanceof LeaseLostException loss ? call.failureFor(loss) : failure;
  }

  /** Releases, and returns the work's failure or else that of the release. */
  private @Nullable Throwable release(SharedLease held, @Nullable Throwable failure) {
    try {
      held.release();
    } catch (RuntimeException e) {
      if (e instanceof LeaseLostException loss && !held.call.shouldThrow(loss)) {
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
