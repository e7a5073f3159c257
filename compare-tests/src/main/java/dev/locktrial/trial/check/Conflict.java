package dev.locktrial.trial.check;

import dev.locktrial.inventory.Outcome;
import dev.locktrial.trial.history.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Two holds that overlapped or spoilt each other's sale, as indexes into the list of holds. */
record Conflict(int earlier, int later) {
  /**
   * The pair that best explains the verdict. In order of preference: a double sale on the fenced
   * counter, a double sale by two holds that overlap, any overlap, any double sale.
   */
  static Optional<Conflict> worst(List<Hold> holds) {
    // A stale write puts the count back, so later holds repeat sales though they did nothing wrong.
    // That is why a double sale with no overlap comes last.
    Optional<Conflict> plain = doubleSale(holds, Event.Wrote::plain);
    return doubleSale(holds, Event.Wrote::fenced)
        .or(() -> plain.filter(conflict -> conflict.overlapsIn(holds)))
        .or(() -> Overlaps.all(holds).stream().findFirst())
        .or(() -> plain);
  }

  boolean overlapsIn(List<Hold> holds) {
    return holds.get(later).start() < holds.get(earlier).end();
  }

  /** The first two holds that sold from the same count. A pair that overlaps is preferred. */
  private static Optional<Conflict> doubleSale(
      List<Hold> holds, Function<Event.Wrote, Event.@Nullable Write> counter) {
    Map<Long, Integer> sellers = new HashMap<>();
    List<Conflict> all = new ArrayList<>();
    for (int i = 0; i < holds.size(); i++) {
      Event.Wrote wrote = holds.get(i).wrote();
      Event.Write write = wrote == null ? null : counter.apply(wrote);
      if (write != null && write.outcome() == Outcome.SOLD) {
        Integer seller = sellers.put(write.read(), i);
        if (seller != null) {
          all.add(new Conflict(seller, i));
        }
      }
    }
    return all.stream()
        .filter(pair -> pair.overlapsIn(holds))
        .findFirst()
        .or(() -> all.stream().findFirst());
  }
}
