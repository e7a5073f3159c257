package dev.locktrial.engine;

import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call that waits at a gate. */
final class Waiter {
  private static final long MARGIN = Duration.ofMillis(250).toNanos();
  private static final long SHORTEST_LIMIT = Duration.ofMillis(750).toNanos();

  /** Long enough to be for ever, and short enough for arithmetic in nanoseconds. */
  static final Duration FOR_EVER = Duration.ofDays(36_500);

  final Gate gate;
  final long since;

  /** When the wait ends. The waiter is then overdue, and is owed a last answer from the store. */
  final long deadline;

  /** When it stops waiting for that answer. */
  final long limit;

  final @Nullable Thread thread;
  final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  /** Guarded by the gate. */
  Scheduler.@Nullable Timer timer;

  Waiter(Gate gate, long now, Duration wait, @Nullable Thread thread) {
    long nanos = (wait.compareTo(FOR_EVER) < 0 ? wait : FOR_EVER).toNanos();
    this.gate = gate;
    this.since = now;
    this.deadline = now + nanos;
    this.limit = now + Math.max(nanos + MARGIN, SHORTEST_LIMIT);
    this.thread = thread;
  }

  static void check(Duration wait) {
    if (Objects.requireNonNull(wait, "The wait must not be null").isNegative()) {
      throw new IllegalArgumentException("The wait must not be negative, but is " + wait);
    }
  }

  long waitMillis() {
    return Duration.ofNanos(deadline - since).toMillis();
  }
}
