package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.engine.runtime.ElapsedClock;
import dev.locktrial.memory.MemoryBackend;
import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ElapsedClockTest {
  private static final long MILLI = 1_000_000;

  private long monotonic = Long.MAX_VALUE - 5 * MILLI;
  private long wall = 1_800_000_000_000L;
  private long delayAfterNextReading;
  private final ElapsedClock clock = new ElapsedClock(this::readMonotonic, () -> wall);
  private final long start = clock.now();

  @Test
  void aLeaseIsInvalidOnTheFirstLookAfterItsMachineWasSuspendedForATerm() {
    Scheduler noTimers =
        new Scheduler() {
          @Override
          public long now() {
            return clock.now();
          }

          @Override
          public Timer at(long time, Runnable task) {
            return () -> {};
          }
        };
    try (Engine engine = Engines.on(new MemoryBackend(), noTimers)) {
      Lease lease = engine.mutex("phone").acquire(Duration.ZERO);
      wall += 9000;
      assertThat(lease.isValid()).isTrue();

      wall += 600;
      assertThat(lease.isValid()).isFalse();
    }
  }

  @Test
  void aWallClockThatGoesBackTakesNoTimeAwayAndHidesNoLaterSuspension() {
    pass(100);
    wall -= 3_600_000;
    assertThat(elapsedMillis()).isEqualTo(100);

    wall += 7000;
    assertThat(elapsedMillis()).isEqualTo(7100);
  }

  @Test
  void shortSuspensionsAddUp() {
    for (int i = 0; i < 100; i++) {
      wall += 10;
      clock.now();
    }
    assertThat(elapsedMillis()).isEqualTo(1000);
  }

  @Test
  void aPauseBetweenTheTwoReadingsCountsOnce() {
    delayAfterNextReading = 3000;
    assertThat(elapsedMillis()).isEqualTo(3000);
    assertThat(elapsedMillis()).isEqualTo(3000);
  }

  private long elapsedMillis() {
    return (clock.now() - start) / MILLI;
  }

  private long readMonotonic() {
    long reading = monotonic;
    pass(delayAfterNextReading);
    delayAfterNextReading = 0;
    return reading;
  }

  private void pass(long millis) {
    monotonic += millis * MILLI;
    wall += millis;
  }
}
