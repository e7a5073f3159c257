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

  /** Two moments that must be drawn at least {@code width} apart. */
  record Span(long from, long to, int width) {}

  /** A long stretch between two neighbouring moments. */
  record Gap(long from, long to) {}

  private final NavigableMap<Long, Integer> offsets = new TreeMap<>();
  private final List<Gap> gaps = new ArrayList<>();
  private final int left;
  private final double stretch;

  /**
   * Lays out the spans' moments from {@code left}, and stretches them to at least {@code
   * leastWidth}.
   */
  TimeScale(List<Span> spans, int left, int leastWidth) {
    this.left = left;
    for (Span span : spans) {
      offsets.put(span.from(), 0);
      offsets.put(span.to(), 0);
    }
    for (long t : List.copyOf(offsets.keySet())) {
      Map.Entry<Long, Integer> previous = offsets.lowerEntry(t);
      if (previous == null) {
        continue;
      }
      int offset = previous.getValue() + LEAST_WIDTH;
      if (isLong(t - previous.getKey())) {
        gaps.add(new Gap(previous.getKey(), t));
        offset = previous.getValue() + LONG_GAP_WIDTH;
      }
      for (Span span : spans) {
        if (span.to() == t && span.from() < t) {
          offset = Math.max(offset, offset(span.from()) + span.width());
        }
      }
      offsets.put(t, offset);
    }
    stretch = Math.max(1, leastWidth / Math.max(1.0, offsets.lastEntry().getValue()));
  }

  static boolean isLong(long nanos) {
    return nanos >= LONG_GAP;
  }

  /** Where one of the spans' moments lies. */
  int x(long t) {
    return left + (int) Math.round(offset(t) * stretch);
  }

  int right() {
    return x(offsets.lastKey());
  }

  List<Gap> gaps() {
    return gaps;
  }

  private int offset(long t) {
    return Objects.requireNonNull(offsets.get(t));
  }
}
