package dev.locktrial.trial.check;

import dev.locktrial.Hazard;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;
import java.util.Optional;

/** Finds a reason why a history proves nothing: the fault missed, or too little was going on. */
final class InconclusiveCheck {
  /** How often the lock must pass to a different worker that was already asking for it. */
  private static final int LEAST_HANDOVERS = 10;

  private InconclusiveCheck() {}

  static Optional<String> ofScript(History history, List<Hold> holds, List<InjectedFault> faults) {
    List<Event.Aborted> aborted = history.all(Event.Aborted.class);
    if (!aborted.isEmpty()) {
      return Optional.of(aborted.getFirst().reason());
    }
    if (history.all(Event.Counted.class).size() < 2) {
      return Optional.of("the stock was not counted both before and after");
    }
    if (faults.isEmpty()
        && history.all(Event.Started.class).stream().anyMatch(Event.Started::faultPlanned)) {
      return Optional.of("no fault was set off");
    }
    return faults.stream()
        .flatMap(injected -> whyMissed(injected, history, holds).stream())
        .findFirst();
  }

  static Optional<String> ofContention(
      History history, List<Hold> holds, List<Hold> atCapacity, QueueOrder order) {
    if (!holds.isEmpty() && atCapacity.isEmpty()) {
      return Optional.of("too little contention: the semaphore was never full");
    }
    if (order.served() == 0 && !history.all(Event.Queued.class).isEmpty()) {
      return Optional.of("too little contention: nobody who had queued was ever served");
    }
    int handovers = 0;
    for (int i = 1; i < holds.size(); i++) {
      Hold previous = holds.get(i - 1);
      Hold hold = holds.get(i);
      if (!hold.worker().equals(previous.worker()) && hold.askedAt() < previous.end()) {
        handovers++;
      }
    }
    return handovers >= LEAST_HANDOVERS
        ? Optional.empty()
        : Optional.of(
            "too little contention: the lock passed to a waiting worker %d times, and %d are needed"
                .formatted(handovers, LEAST_HANDOVERS));
  }

  private static Optional<String> whyMissed(
      InjectedFault injected, History history, List<Hold> holds) {
    Event.Fault fault = injected.event();
    Long confirmed = injected.confirmed();
    if (confirmed == null) {
      return Optional.of(fault.kind() + " was never confirmed");
    }
    if (fault.hold() != null && holds.stream().noneMatch(hold -> isOpenTarget(fault, hold))) {
      return Optional.of(fault.kind() + " missed hold " + fault.hold());
    }
    if (fault.hazards().contains(Hazard.HOLDER_PAUSE)
        && history.between(confirmed, injected.end()).stream()
            .anyMatch(event -> event.worker().equals(fault.target()))) {
      return Optional.of(fault.target() + " kept running while it should have been paused");
    }
    return Optional.empty();
  }

  private static boolean isOpenTarget(Event.Fault fault, Hold hold) {
    return hold.start() <= fault.t() && fault.t() <= hold.end() && hold.id().equals(fault.hold());
  }
}
