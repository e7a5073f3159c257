package dev.locktrial.trial.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Who is inside as time goes on, and whether one more may be. Equal stamps are no overlap. */
final class Occupancy {
  static final int NOBODY = -1;

  private record Stay(int hold, long end) {}

  private static final Stay NONE = new Stay(NOBODY, Long.MIN_VALUE);

  private Stay lastWriter = NONE;
  private Stay lastReader = NONE;
  private final PriorityQueue<Stay> permits =
      new PriorityQueue<>(Comparator.comparingLong(Stay::end));

  /**
   * Lets a hold in for a time that starts no earlier than those before.
   *
   * @return the index of a hold that should have kept it out, or {@link #NOBODY}
   */
  int enter(int index, Hold hold, long from, long to) {
    Stay stay = new Stay(index, to);
    Integer ceiling = hold.acquired().permits();
    if (ceiling != null) {
      while (!permits.isEmpty() && permits.element().end <= from) {
        permits.remove();
      }
      int obstacle = permits.size() >= ceiling ? permits.element().hold : NOBODY;
      permits.add(stay);
      return obstacle;
    }
    Stay obstacle = hold.reads() || lastWriter.end >= lastReader.end ? lastWriter : lastReader;
    if (hold.reads()) {
      lastReader = to > lastReader.end ? stay : lastReader;
    } else {
      lastWriter = to > lastWriter.end ? stay : lastWriter;
    }
    return from < obstacle.end ? obstacle.hold : NOBODY;
  }

  /**
   * The holds that show the lock at full service: for a semaphore, those that took its last permit,
   * and otherwise all.
   */
  static List<Hold> filling(List<Hold> holds) {
    Occupancy inside = new Occupancy();
    List<Hold> filling = new ArrayList<>(holds.size());
    for (Hold hold : holds) {
      inside.enter(NOBODY, hold, hold.start(), hold.end());
      Integer ceiling = hold.acquired().permits();
      if (ceiling == null || inside.permits.size() >= ceiling) {
        filling.add(hold);
      }
    }
    return filling;
  }
}
