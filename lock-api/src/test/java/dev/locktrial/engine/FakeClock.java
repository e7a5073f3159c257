package dev.locktrial.engine;

import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A clock that moves only when told to. It starts just short of overflow, as nanoTime may. */
final class FakeClock implements Scheduler {
  private static final long START = Long.MAX_VALUE - Duration.ofSeconds(2).toNanos();

  private record Task(long time, long order, Runnable work) {}

  private final PriorityQueue<Task> tasks =
      new PriorityQueue<>(
          Comparator.<Task>comparingLong(task -> task.time - START).thenComparingLong(Task::order));
  private volatile long now = START;
  private long order;
  private Runnable beforeNextTimer = () -> {};

  @Override
  public long now() {
    return now;
  }

  @Override
  public synchronized Timer at(long time, Runnable work) {
    Runnable step = beforeNextTimer;
    beforeNextTimer = () -> {};
    step.run();
    Task task = new Task(time, order++, work);
    tasks.add(task);
    return () -> cancel(task);
  }

  /** Moves on without running any task, as a paused process would. */
  synchronized void pause(long millis) {
    now += Duration.ofMillis(millis).toNanos();
  }

  void advance(long millis) {
    advance(millis, () -> {});
  }

  void advance(long millis, Runnable afterEachTask) {
    long end = now + Duration.ofMillis(millis).toNanos();
    for (Task task = next(end); task != null; task = next(end)) {
      task.work.run();
      afterEachTask.run();
    }
    now = end;
  }

  synchronized void beforeNextTimer(Runnable step) {
    beforeNextTimer = step;
  }

  synchronized void dropTasks() {
    tasks.clear();
  }

  synchronized int pendingTasks() {
    return tasks.size();
  }

  private synchronized void cancel(Task task) {
    tasks.remove(task);
  }

  private synchronized Task next(long end) {
    if (tasks.isEmpty() || tasks.peek().time - end > 0) {
      return null;
    }
    Task task = tasks.remove();
    now += Math.max(0, task.time - now);
    return task;
  }
}
