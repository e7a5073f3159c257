package dev.locktrial.trial.check;

import java.util.List;

/** Counts the holds that began while another was open. Equal stamps are not an overlap. */
final class Overlaps {
  private Overlaps() {}

  static long count(List<Hold> holds) {
    long overlaps = 0;
    long openUntil = Long.MIN_VALUE;
    for (Hold hold : holds) {
      if (hold.start() < openUntil) {
        overlaps++;
      }
      openUntil = Math.max(openUntil, hold.end());
    }
    return overlaps;
  }
}
