package dev.locktrial.engine.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.locktrial.spi.Scheduler;
import dev.locktrial.support.Failures;
import dev.locktrial.support.Threads;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real clock, and one timer thread. */
public final class SystemScheduler implements Scheduler {
  private static final Logger LOG = LoggerFactory.getLogger(SystemScheduler.class);

  private final ElapsedClock clock = new ElapsedClock();
  private final ScheduledThreadPoolExecutor timer;

  public SystemScheduler(Threads threads) {
    timer = new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
    threads.staff(timer, "timer");
    timer.setRemoveOnCancelPolicy(true);
  }

  /**
   * Repeats the task. That also makes short holds cheaper: the timer thread is woken whenever a new
   * task is the earliest one, and with this one always due sooner, scheduling a renewal wakes
   * nobody.
   */
  public void everySecond(Runnable task) {
    timer.scheduleWithFixedDelay(() -> run(task), 1, 1, SECONDS);
  }

  @Override
  public long now() {
    return clock.now();
  }

  @Override
  public Timer at(long time, Runnable task) {
    Future<?> scheduled = timer.schedule(() -> run(task), time - now(), NANOSECONDS);
    return () -> scheduled.cancel(false);
  }

  public void stop() {
    timer.shutdownNow();
  }

  private static void run(Runnable task) {
    try {
      task.run();
    } catch (Throwable e) {
      try {
        Failures.log(LOG, "A timer task failed", e);
      } catch (Throwable alsoFailed) {
        // With a full heap, even loading the class that logs can fail. A repeating task that throws
        // would never run again.
      }
    }
  }
}
