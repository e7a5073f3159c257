package dev.locktrial.trial.check;

import dev.locktrial.inventory.Outcome;
import dev.locktrial.trial.history.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A write that got no answer and landed later. No event records its landing. It shows when the
 * count that it set is sold twice. Holds are given by their places in the order of grants.
 *
 * @param erased the hold whose sale it undid
 * @param resale the hold that sold from the same count again
 */
record LateWrite(int writer, int erased, int resale) {
  static Optional<LateWrite> first(List<Hold> holds, Map<String, Event.Wrote> writes) {
    Map<Long, Integer> writers = new HashMap<>();
    Map<Long, Integer> sellers = new HashMap<>();
    for (int i = 0; i < holds.size(); i++) {
      Event.Wrote wrote = writes.get(holds.get(i).acquired().hold());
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
