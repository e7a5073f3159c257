package dev.locktrial.engine;

import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call that waits at a gate. */
final class Waiter implements Wait {
  /** Where a waiter stands. */
  interface Place {
    /** Ends the waiter's wait with the outcome, if it still stands here. */
    void dismiss(Waiter waiter, Outcome outcome);
  }

  private static final long MARGIN = Duration.ofMillis(250).toNanos();
  private static final long SHORTEST_LIMIT = Duration.ofMillis(750).toNanos();

  /** Long enough to be for ever, and short enough for arithmetic in nanoseconds. */
  static final Duration FOR_EVER = Duration.ofDays(36_500);

  static final String CANCELLED = "the wait was cancelled";

  final long since;

  /** When the wait ends. The waiter is then overdue, and is owed a last answer from the store. */
  final long deadline;

  /** When it stops waiting for that answer. */
  final long limit;

  final @Nullable Thread thread;
  private final LockName name;
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  /** A place sets this before it reads {@link #withdrawn}, so one of the two sees the other. */
  volatile @Nullable Place place;

  private volatile boolean withdrawn;

  /** Guarded by its place. */
  Scheduler.@Nullable Timer timer;

  /** Several waiters in a row can share one wait, which began at {@code since}. */
  Waiter(LockName name, long since, Duration wait, @Nullable Thread thread) {
    this.name = name;
    this.since = since;
    this.deadline = since + nanos(wait);
    this.limit = limit(since, wait);
    this.thread = thread;
  }

  static long limit(long since, Duration wait) {
    return since + Math.max(nanos(wait) + MARGIN, SHORTEST_LIMIT);
  }

  private static long nanos(Duration wait) {
    return (wait.compareTo(FOR_EVER) < 0 ? wait : FOR_EVER).toNanos();
  }

  static void check(Duration wait) {
    if (Objects.requireNonNull(wait, "The wait must not be null").isNegative()) {
      throw new IllegalArgumentException("The wait must not be negative, but is " + wait);
    }
  }

  @Override
  public CompletableFuture<Outcome> outcome() {
    return outcome;
  }

  @Override
  public void withdraw() {
    withdrawn = true;
    Place current = place;
    if (current != null) {
      current.dismiss(this, cancelled());
    }
    outcome.thenAccept(Outcome::discard);
  }

  /** Whether its timer should have ended the wait some time ago. */
  boolean isForgotten(long now) {
    return now - limit > MARGIN;
  }

  boolean isWithdrawn() {
    return withdrawn;
  }

  Outcome cancelled() {
    return new Outcome.Unavailable(name, CANCELLED, null);
  }

  Duration length() {
    return Duration.ofNanos(deadline - since);
  }
}
