package dev.locktrial.trial.check;

import dev.locktrial.inventory.Outcome;
import dev.locktrial.trial.history.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A write that got no answer, and landed after its hold had ended. No event records that moment.
 * The sign of it is that the count which it wrote is sold from twice, by holds that do not overlap.
 * The components are indexes into the list of holds.
 *
 * @param erased the hold whose sale it undid
 * @param resale the hold that sold from the same count again
 */
record LateWrite(int writer, int erased, int resale) {
  static Optional<LateWrite> first(List<Hold> holds) {
    Map<Long, Integer> writers = new HashMap<>();
    Map<Long, Integer> sellers = new HashMap<>();
    for (int i = 0; i < holds.size(); i++) {
      Event.Wrote wrote = holds.get(i).wrote();
      if (wrote == null) {
        continue;
      }
      long read = wrote.plain().read();
      Integer writer = writers.get(read);
      if (wrote.plain().outcome() == Outcome.UNKNOWN) {
        writers.put(read - 1, i);
      } else if (wrote.plain().outcome() == Outcome.SOLD && writer != null) {
        Integer erased = sellers.put(read, i);
        if (erased != null && holds.get(erased).end() <= holds.get(i).start()) {
          return Optional.of(new LateWrite(writer, erased, i));
        }
      }
    }
    return Optional.empty();
  }
}
