package dev.locktrial.trial.check;

import java.util.ArrayList;
import java.util.List;

/** Finds the holds that began while others were open that should have kept them out. */
final class Overlaps {
  private Overlaps() {}

  static long count(List<Hold> holds) {
    return all(holds).size();
  }

  static List<Conflict> all(List<Hold> holds) {
    Occupancy inside = new Occupancy();
    List<Conflict> conflicts = new ArrayList<>();
    for (int i = 0; i < holds.size(); i++) {
      Hold hold = holds.get(i);
      int blocker = inside.enter(i, hold, hold.start(), hold.end());
      if (blocker != Occupancy.NOBODY) {
        conflicts.add(new Conflict(blocker, i));
      }
    }
    return conflicts;
  }
}
