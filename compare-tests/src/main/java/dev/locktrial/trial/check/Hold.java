package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One stay in the critical section: from the acquire returning until release is called, the worker
 * is killed or the history ends.
 *
 * @param looks what the lock said about its validity, in order; none if it cannot be asked
 */
record Hold(Event.Acquired acquired, long end, List<Look> looks) {
  /** An answer from the lock, which was asked after {@code t}. */
  record Look(long t, boolean valid) {}

  long start() {
    return acquired.t();
  }

  /** When the acquire was called. */
  long since() {
    Long since = acquired.since();
    return since == null ? start() : since;
  }

  boolean reads() {
    return Boolean.TRUE.equals(acquired.reads());
  }

  boolean shares() {
    return reads() || acquired.permits() != null;
  }

  String worker() {
    return acquired.worker();
  }

  /** Every hold, ordered by start and then by end. */
  static List<Hold> allIn(History history) {
    List<Hold> holds = new ArrayList<>();
    Map<String, Open> open = new HashMap<>();
    long last = 0;
    for (Event event : history.events()) {
      last = event.t();
      if (event instanceof Event.Acquired acquired) {
        open.put(acquired.hold(), new Open(acquired).look(last, acquired.valid()));
      } else if (event instanceof Event.Checked checked) {
        open.computeIfPresent(
            checked.hold(), (id, hold) -> hold.look(checked.t(), checked.valid()));
      } else if (event instanceof Event.Releasing releasing) {
        Open hold = open.remove(releasing.hold());
        if (hold != null) {
          holds.add(hold.look(last, releasing.valid()).end(last));
        }
      } else if (event instanceof Event.Killed) {
        for (Open hold : List.copyOf(open.values())) {
          if (hold.acquired.worker().equals(event.worker())) {
            open.remove(hold.acquired.hold());
            holds.add(hold.end(last));
          }
        }
      }
    }
    for (Open hold : open.values()) {
      holds.add(hold.end(last));
    }
    holds.sort(Comparator.comparingLong(Hold::start).thenComparingLong(Hold::end));
    return holds;
  }

  private static final class Open {
    private final Event.Acquired acquired;
    private final List<Look> looks = new ArrayList<>(3);

    Open(Event.Acquired acquired) {
      this.acquired = acquired;
    }

    Open look(long t, @Nullable Boolean valid) {
      if (valid != null) {
        looks.add(new Look(t, valid));
      }
      return this;
    }

    Hold end(long t) {
      return new Hold(acquired, t, looks);
    }
  }
}
