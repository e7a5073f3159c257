package dev.locktrial.engine;

import dev.locktrial.LockListener;
import dev.locktrial.spi.Mode;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the service's listeners, if it has any. No failure of theirs reaches a lock. */
final class Usage {
  private static final Logger LOG = LoggerFactory.getLogger(Usage.class);

  private final List<LockListener> listeners;
  private final LongSupplier clock;

  Usage(List<LockListener> listeners, LongSupplier clock) {
    this.listeners = List.copyOf(listeners);
    this.clock = clock;
  }

  /** The time to pass back as the start of a wait or a hold. */
  long now() {
    return listeners.isEmpty() ? 0 : clock.getAsLong();
  }

  void follow(Target target, long since, Wait wait) {
    if (!listeners.isEmpty()) {
      wait.outcome()
          .thenAccept(outcome ->
              tell(target, (to, name) -> to.waited(name, elapsed(since), ending(outcome))));
    }
  }

  void held(Target target, long since) {
    if (!listeners.isEmpty()) {
      tell(target, (to, name) -> to.held(name, elapsed(since)));
    }
  }

  void lost(Target target) {
    tell(target, LockListener::lost);
  }

  private Duration elapsed(long since) {
    return Duration.ofNanos(now() - since);
  }

  private void tell(Target target, BiConsumer<LockListener, String> event) {
    if (listeners.isEmpty() || target.mode().rule() == Mode.Rule.LATCH) {
      return;
    }
    for (LockListener listener : listeners) {
      try {
        event.accept(listener, target.name().text());
      } catch (RuntimeException | Error e) {
        LOG.error("A lock listener failed", e);
      }
    }
  }

  private static LockListener.Ending ending(Outcome outcome) {
    if (outcome instanceof Outcome.Admitted) {
      return LockListener.Ending.ACQUIRED;
    }
    if (outcome instanceof Outcome.Busy) {
      return LockListener.Ending.TIMEOUT;
    }
    return outcome instanceof Outcome.Unavailable failed && failed.reason().equals(Waiter.CANCELLED)
        ? LockListener.Ending.CANCELLED
        : LockListener.Ending.UNAVAILABLE;
  }
}
