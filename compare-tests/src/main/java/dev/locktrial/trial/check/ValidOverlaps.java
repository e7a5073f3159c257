package dev.locktrial.trial.check;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Counts the overlaps in which both holders were told, at the same moment, that they held the lock.
 *
 * <p>A worker can be paused between any two instructions, so this uses only what is certain. A hold
 * starts after its acquire returned, and a check is stamped before the lock is asked. So a hold was
 * valid from its start to the timestamp of its last successful check.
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
      int blocker = inside.enter(span.hold(), holds.get(span.hold()), span.from(), span.to());
      if (blocker != Occupancy.NOBODY) {
        Conflict pair =
            new Conflict(Math.min(span.hold(), blocker), Math.max(span.hold(), blocker));
        if (pair.overlapsIn(holds)) {
          overlapping.set(pair.later());
        }
      }
    }
    return overlapping.cardinality();
  }

  private static void addSpans(int index, Hold hold, List<Span> spans) {
    List<Hold.Check> checks = hold.checks();
    if (checks.isEmpty()) {
      // The lock cannot be asked, so its holder believes in it until the hold ends.
      spans.add(new Span(index, hold.start(), hold.end()));
      return;
    }
    int first = 0;
    while (first < checks.size()) {
      int end = first;
      while (end < checks.size() && checks.get(end).valid()) {
        end++;
      }
      if (first == 0 && end > 0) {
        spans.add(new Span(index, hold.start(), checks.get(end - 1).t()));
      } else if (end - first > 1) {
        // The lock said no earlier. It is known to be valid again only from the check that follows
        // its first yes.
        spans.add(new Span(index, checks.get(first + 1).t(), checks.get(end - 1).t()));
      }
      first = end + 1;
    }
  }
}
