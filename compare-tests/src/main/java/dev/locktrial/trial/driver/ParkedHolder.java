package dev.locktrial.trial.driver;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.worker.Instruction;
import java.time.Duration;

/** A holder that has read the stock, has last checked its lock, and is stopped before its write. */
public final class ParkedHolder {
  private final Worker worker;
  private final Event.Parked parked;
  private final EventLog events;

  ParkedHolder(Worker worker, Event.Parked parked, EventLog events) {
    this.worker = worker;
    this.parked = parked;
    this.events = events;
  }

  public Worker worker() {
    return worker;
  }

  public String hold() {
    return parked.hold();
  }

  /** Waits until someone else has sold, and returns whether that happened in time. */
  public boolean awaitSuccessor(Duration limit) throws InterruptedException {
    return events.await(limit, () -> events.soldAfter(parked.t()));
  }

  /** How long it has been parked. */
  public Duration age() {
    return Duration.ofNanos(System.nanoTime() - parked.t());
  }

  /** Whether the lock has told it that it is no longer the holder. */
  public boolean knowsOfLoss() {
    return events
        .latest(worker.name(), Event.Checked.class)
        .filter(look -> !look.valid())
        .isPresent();
  }

  /** Lets it write. */
  public void proceed() {
    worker.process.send(new Instruction.Proceed());
  }
}
