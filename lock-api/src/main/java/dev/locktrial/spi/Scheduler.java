package dev.locktrial.spi;

/** The monotonic clock and its timer. Tasks share one thread, so they must not block. */
public interface Scheduler {
  /** Now, in nanoseconds. Unlike {@link System#nanoTime}, it counts a suspension of the machine. */
  long now();

  /** Runs the task at the given time, or never if the service has closed. */
  Timer at(long time, Runnable task);

  /** A scheduled task. */
  interface Timer {
    void cancel();
  }
}
