package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;

/** The workers that were killed, and the holds that ended with them. */
record Deaths(List<Event.Killed> kills) {
  static Deaths in(History history) {
    return new Deaths(history.all(Event.Killed.class));
  }

  boolean diedBefore(String worker, long t) {
    return kills.stream().anyMatch(kill -> kill.t() < t && kill.worker().equals(worker));
  }

  boolean ended(Hold hold) {
    return kills.stream()
        .anyMatch(kill -> kill.t() == hold.end() && kill.worker().equals(hold.worker()));
  }
}
