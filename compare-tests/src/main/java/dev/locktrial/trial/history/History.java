package dev.locktrial.trial.history;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The events of one cell, in order of time. Immutable. */
public final class History {
  private final List<Event> events;
  private final Map<Class<?>, List<Event>> byKind;

  public History(List<Event> unordered) {
    events = unordered.stream().sorted(Comparator.comparingLong(Event::t)).toList();
    byKind = events.stream().collect(Collectors.groupingBy(Event::getClass));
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
    int first = countUpTo(events, Event::t, from);
    return events.subList(first, Math.max(first, countUpTo(events, Event::t, to - 1)));
  }

  /** How many items of a list that is sorted by time are no later than {@code t}. */
  public static <T> int countUpTo(List<T> sorted, ToLongFunction<T> time, long t) {
    int low = 0;
    int high = sorted.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (time.applyAsLong(sorted.get(middle)) <= t) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
