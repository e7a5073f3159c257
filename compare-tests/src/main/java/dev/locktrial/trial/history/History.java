package dev.locktrial.trial.history;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The events of one cell, in order of time. Immutable. */
public final class History {
  private final List<Event> events;
  private final Map<Class<?>, List<Event>> byKind = new HashMap<>();

  public History(List<Event> unordered) {
    List<Event> sorted = new ArrayList<>(unordered);
    sorted.sort(Comparator.comparingLong(Event::t));
    events = Collections.unmodifiableList(sorted);
    for (Event event : sorted) {
      byKind.computeIfAbsent(event.getClass(), kind -> new ArrayList<>()).add(event);
    }
  }

  public List<Event> events() {
    return events;
  }

  /** The events of one record class, in order of time. */
  public <E extends Event> List<E> all(Class<E> kind) {
    return byKind.getOrDefault(kind, List.of()).stream().map(kind::cast).toList();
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
