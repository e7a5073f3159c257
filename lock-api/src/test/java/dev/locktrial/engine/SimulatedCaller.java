package dev.locktrial.engine;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;

/**
 * A blocking call on a thread of its own. The simulation goes on only while that thread waits or
 * has ended, so a seed still gives one run.
 */
final class SimulatedCaller<T> {
  final CompletableFuture<T> result = new CompletableFuture<>();
  private final Thread thread;

  SimulatedCaller(Callable<T> call) {
    thread =
        Thread.startVirtualThread(() -> {
          try {
            result.complete(call.call());
          } catch (Throwable e) {
            result.completeExceptionally(e);
          }
        });
    awaitRest();
  }

  void interrupt() {
    thread.interrupt();
    awaitRest();
  }

  void awaitRest() {
    while (thread.isAlive() && !waitsForAFuture()) {
      LockSupport.parkNanos(Duration.ofNanos(20_000).toNanos());
    }
  }

  /** A thread that has been woken keeps its state for a moment, but its blocker knows. */
  private boolean waitsForAFuture() {
    return !thread.isInterrupted()
        && LockSupport.getBlocker(thread) instanceof ForkJoinPool.ManagedBlocker blocker
        && !blocker.isReleasable();
  }
}
