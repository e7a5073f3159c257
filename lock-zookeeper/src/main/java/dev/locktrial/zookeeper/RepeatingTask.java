package dev.locktrial.zookeeper;

import dev.locktrial.spi.Scheduler;
import org.jspecify.annotations.Nullable;

/** A task that runs at an interval, and can be resumed if an {@link Error} dropped its timer. */
final class RepeatingTask {
  private final Scheduler scheduler;
  private final Runnable task;
  private long interval;
  private long dueAt;
  private Scheduler.@Nullable Timer timer;
  private boolean stopped;

  RepeatingTask(Scheduler scheduler, Runnable task) {
    this.scheduler = scheduler;
    this.task = task;
  }

  /** Runs the task after so many nanoseconds, and from then on at that interval. */
  synchronized void repeatEvery(long nanos) {
    interval = nanos;
    if (timer != null) {
      timer.cancel();
    }
    if (!stopped) {
      dueAt = scheduler.now() + nanos;
      timer = scheduler.at(dueAt, this::run);
    }
  }

  void resumeIfStalled() {
    synchronized (this) {
      if (interval == 0 || scheduler.now() - dueAt < interval) {
        return;
      }
    }
    run();
  }

  synchronized void stop() {
    stopped = true;
  }

  private void run() {
    synchronized (this) {
      if (stopped) {
        return;
      }
      repeatEvery(interval);
    }
    task.run();
  }
}
