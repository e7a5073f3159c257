package dev.locktrial.trial.history;

import java.util.Comparator;
import java.util.List;

/** The events of one cell, in order of time. Immutable. */
public record History(List<Event> events) {
  public History {
    events = events.stream().sorted(Comparator.comparingLong(Event::t)).toList();
  }

  /** The events of one kind, in order of time. */
  public <E extends Event> List<E> all(Class<E> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The events stamped after {@code from} and before {@code to}. */
  public List<Event> between(long from, long to) {
    int first = countUpTo(from);
    return events.subList(first, Math.max(first, countUpTo(to - 1)));
  }

  private int countUpTo(long t) {
    int low = 0;
    int high = events.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (events.get(middle).t() <= t) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
