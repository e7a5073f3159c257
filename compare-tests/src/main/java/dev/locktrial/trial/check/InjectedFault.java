package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A fault that the trial injected.
 *
 * @param confirmed when it was known to have taken effect
 * @param healing when the trial began to undo it
 */
public record InjectedFault(Event.Fault event, @Nullable Long confirmed, @Nullable Long healing) {
  static List<InjectedFault> allIn(History history) {
    List<InjectedFault> faults = new ArrayList<>();
    for (Event event : history.events()) {
      if (event instanceof Event.Fault fault) {
        faults.add(new InjectedFault(fault, null, null));
      } else if (event instanceof Event.Struck && !faults.isEmpty()) {
        faults.add(new InjectedFault(faults.removeLast().event, event.t(), null));
      } else if (event instanceof Event.Healing && !faults.isEmpty()) {
        InjectedFault latest = faults.removeLast();
        faults.add(new InjectedFault(latest.event, latest.confirmed, event.t()));
      }
    }
    return faults;
  }

  public long start() {
    return event.t();
  }

  /** The time of the trial's last step for this fault. */
  public long end() {
    return healing != null ? healing : Objects.requireNonNullElse(confirmed, start());
  }
}
