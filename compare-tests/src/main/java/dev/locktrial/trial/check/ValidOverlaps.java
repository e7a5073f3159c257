package dev.locktrial.trial.check;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Counts the overlaps in which both holders were told, at the same moment, that they held the lock.
 *
 * <p>It uses only what is certain. A hold starts after its acquire returned, and a look is stamped
 * before the lock is asked. So a hold was valid from its start to the stamp of its last yes,
 * however long its worker stopped between any two instructions.
 */
final class ValidOverlaps {
  private record Span(int hold, long from, long to) {}

  private ValidOverlaps() {}

  static long count(List<Hold> holds) {
    List<Span> spans = new ArrayList<>(holds.size());
    for (int i = 0; i < holds.size(); i++) {
      addSpans(i, holds.get(i), spans);
    }
    spans.sort(Comparator.comparingLong(Span::from));

    BitSet overlapping = new BitSet();
    Occupancy inside = new Occupancy();
    for (Span span : spans) {
      int obstacle = inside.enter(span.hold(), holds.get(span.hold()), span.from(), span.to());
      if (obstacle != Occupancy.NOBODY) {
        int earlier = Math.min(span.hold(), obstacle);
        int later = Math.max(span.hold(), obstacle);
        if (holds.get(later).start() < holds.get(earlier).end()) {
          overlapping.set(later);
        }
      }
    }
    return overlapping.cardinality();
  }

  private static void addSpans(int index, Hold hold, List<Span> spans) {
    List<Hold.Look> looks = hold.looks();
    if (looks.isEmpty()) {
      // A lock that cannot be asked never takes back what the acquire said.
      spans.add(new Span(index, hold.start(), hold.end()));
      return;
    }
    int first = 0;
    while (first < looks.size()) {
      int end = first;
      while (end < looks.size() && looks.get(end).valid()) {
        end++;
      }
      if (first == 0 && end > 0) {
        spans.add(new Span(index, hold.start(), looks.get(end - 1).t()));
      } else if (end - first > 1) {
        // After a no, a yes is only known to have been given by the time of the next look.
        spans.add(new Span(index, looks.get(first + 1).t(), looks.get(end - 1).t()));
      }
      first = end + 1;
    }
  }
}
