package dev.locktrial.engine.runtime;

import java.util.function.LongSupplier;

/**
 * A monotonic clock that also counts the time for which the machine was suspended. The system's own
 * stands still then, and the only trace is that the wall clock has gained on it. So every such gain
 * is added, and a wall clock that goes back changes nothing: it can end a lease early, and never
 * extend one. Thread-safe.
 */
public final class ElapsedClock {
  /** Above the wall clock's step on any system, and a tenth of a default lease's margin. */
  private static final long TOLERANCE = 50_000_000;

  private static final long NANOS_PER_MILLI = 1_000_000;

  /**
   * @param wallLead the wall clock minus the monotonic one
   * @param gained all that the wall clock has gained so far
   */
  private record Offsets(long wallLead, long gained) {}

  private final LongSupplier monotonicNanos;
  private final LongSupplier wallMillis;
  private volatile Offsets offsets;

  ElapsedClock() {
    this(System::nanoTime, System::currentTimeMillis);
  }

  public ElapsedClock(LongSupplier monotonicNanos, LongSupplier wallMillis) {
    this.monotonicNanos = monotonicNanos;
    this.wallMillis = wallMillis;
    this.offsets = new Offsets(measureWallLead(), 0);
  }

  public long now() {
    while (true) {
      long monotonic = monotonicNanos.getAsLong();
      long wallLead = wallMillis.getAsLong() * NANOS_PER_MILLI - monotonic;
      Offsets known = offsets;
      if (Math.abs(wallLead - known.wallLead) < TOLERANCE) {
        return monotonic + known.gained;
      }
      adjust();
    }
  }

  private synchronized void adjust() {
    long wallLead = measureWallLead();
    long gain = wallLead - offsets.wallLead;
    // A smaller one means that the caller was only held up between its two readings.
    if (Math.abs(gain) >= TOLERANCE / 2) {
      offsets = new Offsets(wallLead, offsets.gained + Math.max(0, gain));
    }
  }

  /** Repeats until nothing has held the thread up between the readings. */
  private long measureWallLead() {
    while (true) {
      long before = monotonicNanos.getAsLong();
      long wall = wallMillis.getAsLong() * NANOS_PER_MILLI;
      if (monotonicNanos.getAsLong() - before < NANOS_PER_MILLI) {
        return wall - before;
      }
    }
  }
}
