package dev.locktrial.engine.runtime;

import dev.locktrial.spi.Scheduler;
import dev.locktrial.support.Threads;
import java.util.concurrent.Executor;

/**
 * The clock and the threads of one service. Users' code runs apart from the threads that renew and
 * do I/O.
 *
 * @param losses runs {@code onLost} listeners, which work chained to a future must not delay
 * @param completions completes the futures of {@code acquireAsync}
 * @param stop ends the timer and both executors
 */
public record ServiceThreads(
    Threads factory, Scheduler scheduler, Executor losses, Executor completions, Runnable stop) {
  /** Uses the real clock and real threads. */
  public static ServiceThreads on(Threads threads, SystemScheduler scheduler) {
    CallbackPool losses = new CallbackPool(threads, "on-lost", scheduler);
    CallbackPool completions = new CallbackPool(threads, "async", scheduler);
    return new ServiceThreads(
        threads,
        scheduler,
        losses,
        completions,
        () -> {
          scheduler.stop();
          losses.close();
          completions.close();
        });
  }
}
