package dev.locktrial.trial.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Tracks who holds the lock as holds are replayed in order, and finds those that should have been
 * kept out. A hold may start at the very timestamp at which another ends.
 */
final class Occupancy {
  static final int NOBODY = -1;

  private record Occupant(int hold, long end) {}

  private static final Occupant NONE = new Occupant(NOBODY, Long.MIN_VALUE);

  private Occupant lastWriter = NONE;
  private Occupant lastReader = NONE;
  private final PriorityQueue<Occupant> permits =
      new PriorityQueue<>(Comparator.comparingLong(Occupant::end));

  /**
   * Adds a hold for a period. Periods must be added in order of their starts.
   *
   * @return the index of a hold that should have kept it out, or {@link #NOBODY}
   */
  int enter(int index, Hold hold, long from, long to) {
    Occupant occupant = new Occupant(index, to);
    Integer limit = hold.acquired().permits();
    if (limit != null) {
      while (!permits.isEmpty() && permits.element().end <= from) {
        permits.remove();
      }
      int blocker = permits.size() >= limit ? permits.element().hold : NOBODY;
      permits.add(occupant);
      return blocker;
    }
    Occupant blocker = hold.reads() || lastWriter.end >= lastReader.end ? lastWriter : lastReader;
    if (hold.reads()) {
      lastReader = to > lastReader.end ? occupant : lastReader;
    } else {
      lastWriter = to > lastWriter.end ? occupant : lastWriter;
    }
    return from < blocker.end ? blocker.hold : NOBODY;
  }

  /**
   * The holds that left the lock fully taken: for a semaphore those that took its last permit, and
   * otherwise all. Only these show that a semaphore has recovered every permit.
   */
  static List<Hold> atCapacity(List<Hold> holds) {
    Occupancy inside = new Occupancy();
    List<Hold> full = new ArrayList<>(holds.size());
    for (Hold hold : holds) {
      inside.enter(NOBODY, hold, hold.start(), hold.end());
      Integer limit = hold.acquired().permits();
      if (limit == null || inside.permits.size() >= limit) {
        full.add(hold);
      }
    }
    return full;
  }
}
