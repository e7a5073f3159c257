package dev.locktrial.trial.check;

import dev.locktrial.Hazard;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;
import java.util.Optional;

/** Finds a reason why a history proves nothing: the fault missed, or too little was going on. */
final class InconclusiveCheck {
  /** How often the lock must pass to a different worker that was already asking for it. */
  static final int LEAST_HANDOVERS = 10;

  private InconclusiveCheck() {}

  static Optional<String> about(History history, List<Hold> holds, List<InjectedFault> strikes) {
    List<Event.Aborted> aborted = history.all(Event.Aborted.class);
    if (!aborted.isEmpty()) {
      return Optional.of(aborted.get(0).reason());
    }
    if (history.all(Event.Counted.class).size() < 2) {
      return Optional.of("the stock was not counted both before and after");
    }
    if (strikes.isEmpty()
        && history.all(Event.Started.class).stream().anyMatch(Event.Started::faultPlanned)) {
      return Optional.of("no fault was set off");
    }
    return strikes.stream().flatMap(strike -> miss(strike, history, holds).stream()).findFirst();
  }

  static Optional<String> aboutLoad(
      History history, List<Hold> holds, List<Hold> served, QueueOrder order) {
    if (!holds.isEmpty() && served.isEmpty()) {
      return Optional.of("too little contention: the semaphore was never full");
    }
    if (order.owed() == 0 && !history.all(Event.Queued.class).isEmpty()) {
      return Optional.of("too little contention: nobody who had queued was ever served");
    }
    return tooLittleContention(holds);
  }

  private static Optional<String> miss(InjectedFault strike, History history, List<Hold> holds) {
    Event.Fault fault = strike.fault();
    Long struck = strike.struck();
    if (struck == null) {
      return Optional.of(fault.kind() + " was never confirmed");
    }
    if (fault.hold() != null && holds.stream().noneMatch(hold -> catches(fault, hold))) {
      return Optional.of(fault.kind() + " missed hold " + fault.hold());
    }
    if (fault.hazards().contains(Hazard.HOLDER_PAUSE)
        && history.between(struck, strike.lastStep()).stream()
            .anyMatch(event -> event.worker().equals(fault.target()))) {
      return Optional.of(fault.target() + " kept running while it should have been paused");
    }
    return Optional.empty();
  }

  private static boolean catches(Event.Fault fault, Hold hold) {
    return hold.start() <= fault.t()
        && fault.t() <= hold.end()
        && hold.acquired().hold().equals(fault.hold());
  }

  private static Optional<String> tooLittleContention(List<Hold> holds) {
    int handovers = 0;
    for (int i = 1; i < holds.size(); i++) {
      Hold previous = holds.get(i - 1);
      Hold hold = holds.get(i);
      if (!hold.worker().equals(previous.worker()) && hold.since() < previous.end()) {
        handovers++;
      }
    }
    return handovers >= LEAST_HANDOVERS
        ? Optional.empty()
        : Optional.of(
            "too little contention: the lock passed to a waiting worker %d times, and %d are needed"
                .formatted(handovers, LEAST_HANDOVERS));
  }
}
