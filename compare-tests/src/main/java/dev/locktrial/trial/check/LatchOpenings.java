package dev.locktrial.trial.check;

import static java.util.stream.Collectors.groupingBy;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the waiters at latches were told.
 *
 * @param early how many were let through before enough arrivals had even begun
 * @param stuck whether a latch that had arrivals let nobody through
 */
record LatchOpenings(long arrivals, long early, boolean stuck) {
  static LatchOpenings in(History history) {
    List<Event.Arriving> arrivals = history.all(Event.Arriving.class);
    Map<String, List<Event.Arriving>> byLatch =
        arrivals.stream().collect(groupingBy(Event.Arriving::latch));
    Set<String> neverOpened = new HashSet<>(byLatch.keySet());
    long early = 0;
    for (Event.Opened opened : history.all(Event.Opened.class)) {
      List<Event.Arriving> ofLatch = byLatch.getOrDefault(opened.latch(), List.of());
      int last = Math.max(1, opened.count()) - 1;
      early += ofLatch.size() <= last || ofLatch.get(last).t() > opened.t() ? 1 : 0;
      neverOpened.remove(opened.latch());
    }
    return new LatchOpenings(arrivals.size(), early, !neverOpened.isEmpty());
  }
}
