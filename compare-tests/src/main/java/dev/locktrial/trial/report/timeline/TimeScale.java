package dev.locktrial.trial.report.timeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Places moments along an axis in their true order, but not to scale. Drawn to scale, a hold of a
 * millisecond would vanish beside a pause of seconds.
 */
final class TimeScale {
  private static final long LONG_GAP = MILLISECONDS.toNanos(100);
  private static final int LONG_GAP_WIDTH = 84;
  private static final int LEAST_WIDTH = 5;

  /** Two moments that need at least this much room between them. */
  record Room(long from, long to, int width) {}

  /** A long stretch between two neighbouring moments. */
  record Gap(long from, long to) {}

  private final NavigableMap<Long, Integer> places = new TreeMap<>();
  private final List<Gap> gaps = new ArrayList<>();
  private final int left;
  private final double stretch;

  /** Lays out the rooms' moments from {@code left}, and stretches them to fill a least width. */
  TimeScale(List<Room> rooms, int left, int leastWidth) {
    this.left = left;
    for (Room room : rooms) {
      places.put(room.from(), 0);
      places.put(room.to(), 0);
    }
    for (long t : List.copyOf(places.keySet())) {
      Map.Entry<Long, Integer> previous = places.lowerEntry(t);
      if (previous == null) {
        continue;
      }
      int place = previous.getValue() + LEAST_WIDTH;
      if (isLong(t - previous.getKey())) {
        gaps.add(new Gap(previous.getKey(), t));
        place = previous.getValue() + LONG_GAP_WIDTH;
      }
      for (Room room : rooms) {
        if (room.to() == t && room.from() < t) {
          place = Math.max(place, place(room.from()) + room.width());
        }
      }
      places.put(t, place);
    }
    stretch = Math.max(1, leastWidth / Math.max(1.0, places.lastEntry().getValue()));
  }

  static boolean isLong(long nanos) {
    return nanos >= LONG_GAP;
  }

  /** Where one of the rooms' moments lies. */
  int x(long t) {
    return left + (int) Math.round(place(t) * stretch);
  }

  int right() {
    return x(places.lastKey());
  }

  List<Gap> gaps() {
    return gaps;
  }

  private int place(long t) {
    return Objects.requireNonNull(places.get(t));
  }
}
