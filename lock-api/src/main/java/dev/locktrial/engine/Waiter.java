package dev.locktrial.engine;

import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call's wait for a lock, or for one name of a multi-lock. Thread-safe. */
final class Waiter {
  /** Long enough to be for ever, and short enough for arithmetic in nanoseconds. */
  static final Duration FOR_EVER = Duration.ofDays(36_500);

  static final long MARGIN = Duration.ofMillis(250).toNanos();
  private static final long SHORTEST_LIMIT = Duration.ofMillis(750).toNanos();

  final LockName name;
  final long since;

  /** When the wait ends. The waiter is then overdue, and is owed a last answer from the store. */
  final long deadline;

  /** When it stops waiting for that answer. */
  final long limit;

  /** The calling thread, if that blocks for the outcome. */
  final @Nullable Thread thread;

  final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  /** Belongs to the {@link Waiters} that it is among. */
  Scheduler.@Nullable Timer timer;

  private volatile Consumer<Waiter> onCancel = _ -> {};
  private volatile boolean cancelled;

  Waiter(LockName name, long since, Duration wait, @Nullable Thread thread) {
    long nanos = (wait.compareTo(FOR_EVER) < 0 ? wait : FOR_EVER).toNanos();
    this.name = name;
    this.since = since;
    this.deadline = since + nanos;
    this.limit = since + Math.max(nanos + MARGIN, SHORTEST_LIMIT);
    this.thread = thread;
  }

  static void check(Duration wait) {
    if (Objects.requireNonNull(wait, "The wait must not be null").isNegative()) {
      throw new IllegalArgumentException("The wait must not be negative, but is " + wait);
    }
  }

  /** A wait for another name, which ends when this one does. */
  Waiter forName(LockName other) {
    return new Waiter(other, since, Duration.ofNanos(deadline - since), thread);
  }

  /** Says whom to tell of a cancellation. Look at {@link #isCancelled} afterwards, to miss none. */
  void onCancel(Consumer<Waiter> owner) {
    onCancel = owner;
  }

  boolean isCancelled() {
    return cancelled;
  }

  Outcome busy() {
    return new Outcome.Busy(name, Duration.ofNanos(deadline - since));
  }

  /** Gives the outcome to the caller, or releases its lease if the wait has ended already. */
  void end(Outcome result) {
    if (!outcome.complete(result)) {
      result.discard();
    }
  }

  /** Ends the wait for a caller that has gone. A lease that it was just given is released. */
  void cancel() {
    cancelled = true;
    onCancel.accept(this);
    outcome.thenAccept(Outcome::discard);
  }

  /** The same after an {@link Error}. If the heap is full, it waits until there is memory. */
  void cancelAfter(Throwable error) {
    while (true) {
      try {
        outcome.complete(Outcome.unavailable(name, error.toString(), error));
        cancel();
        outcome.join().abandon();
        return;
      } catch (OutOfMemoryError _) {
        LockSupport.parkNanos(10_000_000);
      }
    }
  }
}
