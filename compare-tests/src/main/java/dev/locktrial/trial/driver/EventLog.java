package dev.locktrial.trial.driver;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.locktrial.inventory.Outcome;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.HistoryWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes each event to the history, and remembers the few facts that fault scripts wait for.
 * Verdicts come from the saved history, never from this. Thread-safe.
 */
final class EventLog {
  private record Key(String worker, Class<? extends Event> kind) {}

  private final HistoryWriter history;
  private final Map<Key, Event> latest = new HashMap<>();
  private final Map<String, Long> lastEventTimes = new HashMap<>();
  private final Map<String, Long> lastSales = new HashMap<>();
  private String lastSeller = "";
  private long handovers;
  private @Nullable String abortedBecause;

  EventLog(HistoryWriter history) {
    this.history = history;
  }

  synchronized void record(Event event) {
    latest.put(new Key(event.worker(), event.getClass()), event);
    lastEventTimes.merge(event.worker(), event.t(), Math::max);
    switch (event) {
      case Event.Wrote wrote when wrote.plain().outcome() == Outcome.SOLD ->
          noteSale(wrote.worker());
      // A semaphore's holders sell nothing, so each of their grants counts as a sale.
      case Event.Acquired acquired when acquired.permits() != null -> noteSale(acquired.worker());
      case Event.Aborted aborted when abortedBecause == null -> abortedBecause = aborted.reason();
      case Event.NotApplicable skipped when abortedBecause == null ->
          abortedBecause = skipped.reason();
      default -> {}
    }
    notifyAll();
    history.write(event);
  }

  /**
   * A sale is dated by its grant and not by its write. Otherwise a parked holder's late write would
   * look like a sale under a new grant.
   */
  private void noteSale(String worker) {
    latest(worker, Event.Acquired.class)
        .ifPresent(grant -> lastSales.merge(worker, grant.t(), Math::max));
    handovers += worker.equals(lastSeller) ? 0 : 1;
    lastSeller = worker;
  }

  synchronized <E extends Event> Optional<E> latest(String worker, Class<E> kind) {
    return Optional.ofNullable(latest.get(new Key(worker, kind))).map(kind::cast);
  }

  synchronized long lastEventTime(String worker) {
    return lastEventTimes.getOrDefault(worker, Long.MIN_VALUE);
  }

  synchronized boolean soldAfter(long t) {
    return lastSales.values().stream().anyMatch(sale -> sale > t);
  }

  synchronized boolean soldAfter(String worker, long t) {
    return lastSales.getOrDefault(worker, Long.MIN_VALUE) > t;
  }

  /** How many sales came from a different worker than the sale before. */
  synchronized long handovers() {
    return handovers;
  }

  /**
   * Waits for events to make the condition true, and returns whether they did in time.
   *
   * @throws IllegalStateException if a worker has failed, or the cell turned out not to apply
   */
  synchronized boolean await(Duration limit, BooleanSupplier condition)
      throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (true) {
      if (abortedBecause != null) {
        throw new IllegalStateException(abortedBecause);
      }
      if (condition.getAsBoolean()) {
        return true;
      }
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        return false;
      }
      NANOSECONDS.timedWait(this, left);
    }
  }
}
