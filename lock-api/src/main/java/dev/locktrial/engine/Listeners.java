package dev.locktrial.engine;

import dev.locktrial.Lease;
import dev.locktrial.LockListener;
import dev.locktrial.LockListener.Ending;
import dev.locktrial.engine.runtime.ServiceThreads;
import dev.locktrial.spi.Mode;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells users' listeners what has happened. No failure of theirs reaches a lock. Thread-safe. */
final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

  private final List<LockListener> listeners;
  private final ServiceThreads threads;

  Listeners(List<LockListener> listeners, ServiceThreads threads) {
    this.listeners = List.copyOf(listeners);
    this.threads = threads;
  }

  /** Whether there is no {@link LockListener}, so that nothing need be timed. */
  boolean isEmpty() {
    return listeners.isEmpty();
  }

  void waited(Target target, long since, Ending ending) {
    tell(target, (listener, name) -> listener.waited(name, elapsed(since), ending));
  }

  void held(Target target, long since) {
    tell(target, (listener, name) -> listener.held(name, elapsed(since)));
  }

  void lost(Target target) {
    tell(target, LockListener::lost);
  }

  /** Runs a listener that was given to {@link Lease#onLost}. */
  void runOnLost(Runnable listener) {
    threads.losses().execute(() -> survive(listener));
  }

  long now() {
    return threads.scheduler().now();
  }

  private Duration elapsed(long since) {
    return Duration.ofNanos(now() - since);
  }

  private void tell(Target target, BiConsumer<LockListener, String> event) {
    if (target.mode().rule() != Mode.Rule.LATCH) {
      listeners.forEach(listener -> survive(() -> event.accept(listener, target.name().text())));
    }
  }

  private static void survive(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException | Error e) {
      LOG.error("A lock listener failed", e);
    }
  }
}
