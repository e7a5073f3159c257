package dev.locktrial.engine.runtime;

import dev.locktrial.spi.Scheduler;
import dev.locktrial.support.Threads;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs users' code on two threads, and on more while that code blocks. A fixed pool would let a few
 * slow callbacks hold up the rest, and an unbounded one would start a thread for each task of a
 * burst.
 */
final class CallbackPool implements Executor {
  private static final int USUAL_SIZE = 2;
  private static final int LARGEST_SIZE = 1024;
  private static final long CHECK_INTERVAL = Duration.ofMillis(5).toNanos();

  private final ThreadPoolExecutor pool;
  private final Scheduler scheduler;
  private final AtomicBoolean watching = new AtomicBoolean();

  CallbackPool(Threads threads, String role, Scheduler scheduler) {
    this.pool = threads.pool(role, USUAL_SIZE);
    this.scheduler = scheduler;
    pool.setMaximumPoolSize(LARGEST_SIZE);
  }

  @Override
  public void execute(Runnable task) {
    try {
      pool.execute(task);
    } catch (RejectedExecutionException | OutOfMemoryError closedOrOutOfThreads) {
      task.run();
    }
    watchIfQueued();
  }

  /** The timer is about to stop, so whatever is still queued gets a thread now. */
  void close() {
    if (isBlocked()) {
      pool.setCorePoolSize(LARGEST_SIZE);
    }
    pool.shutdown();
  }

  private void watchIfQueued() {
    if (!pool.getQueue().isEmpty() && watching.compareAndSet(false, true)) {
      try {
        long completed = pool.getCompletedTaskCount();
        scheduler.at(scheduler.now() + CHECK_INTERVAL, () -> check(completed));
      } catch (Throwable e) {
        watching.set(false);
        throw e;
      }
    }
  }

  private void check(long completedBefore) {
    int size = pool.getCorePoolSize();
    if (isBlocked() && pool.getCompletedTaskCount() - completedBefore < size) {
      pool.setCorePoolSize(Math.min(LARGEST_SIZE, 2 * size));
    } else if (pool.getQueue().isEmpty()) {
      pool.setCorePoolSize(Math.max(USUAL_SIZE, pool.getActiveCount()));
    }
    watching.set(false);
    watchIfQueued();
  }

  private boolean isBlocked() {
    return !pool.getQueue().isEmpty() && pool.getActiveCount() >= pool.getCorePoolSize();
  }
}
