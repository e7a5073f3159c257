package dev.locktrial.engine;

import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One service's view of the fake clock. While it is paused, its timers and messages wait. */
final class SimulatedProcess implements Scheduler {
  private final FakeClock clock;
  private final List<Runnable> postponed = new ArrayList<>();
  private boolean paused;
  private long resumedAt;

  SimulatedProcess(FakeClock clock) {
    this.clock = clock;
    this.resumedAt = clock.now();
  }

  @Override
  public long now() {
    return clock.now();
  }

  @Override
  public Timer at(long time, Runnable task) {
    boolean[] cancelled = {false};
    Timer timer =
        clock.at(
            time,
            () ->
                runUnlessPaused(() -> {
                  if (!cancelled[0]) {
                    task.run();
                  }
                }));
    return () -> {
      cancelled[0] = true;
      timer.cancel();
    };
  }

  void after(long millis, Runnable task) {
    at(now() + Duration.ofMillis(millis).toNanos(), task);
  }

  void pause(long millis) {
    paused = true;
    clock.at(
        now() + Duration.ofMillis(millis).toNanos(),
        () -> {
          paused = false;
          resumedAt = now();
          // As timers of their own, so that callers run before, between and after them.
          postponed.forEach(task -> after(0, task));
          postponed.clear();
        });
  }

  boolean isPaused() {
    return paused;
  }

  long resumedAt() {
    return resumedAt;
  }

  private void runUnlessPaused(Runnable task) {
    if (paused) {
      postponed.add(task);
    } else {
      task.run();
    }
  }
}
