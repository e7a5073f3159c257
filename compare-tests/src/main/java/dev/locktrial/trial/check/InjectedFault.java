package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fault, with the moments when it was confirmed and when it began to be undone. */
public record InjectedFault(Event.Fault fault, @Nullable Long struck, @Nullable Long healing) {
  static List<InjectedFault> allIn(History history) {
    List<InjectedFault> strikes = new ArrayList<>();
    for (Event event : history.events()) {
      int last = strikes.size() - 1;
      if (event instanceof Event.Fault fault) {
        strikes.add(new InjectedFault(fault, null, null));
      } else if (event instanceof Event.Struck && last >= 0) {
        strikes.set(last, new InjectedFault(strikes.get(last).fault(), event.t(), null));
      } else if (event instanceof Event.Healing && last >= 0) {
        InjectedFault strike = strikes.get(last);
        strikes.set(last, new InjectedFault(strike.fault(), strike.struck(), event.t()));
      }
    }
    return strikes;
  }

  /** The last that the trial did about this fault. */
  public long lastStep() {
    if (healing != null) {
      return healing;
    }
    return struck != null ? struck : fault.t();
  }
}
