package dev.locktrial.trial.check;

import dev.locktrial.inventory.Outcome;
import dev.locktrial.trial.history.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Two holds that got in each other's way, by their places in the order of grants. */
record Conflict(int earlier, int later) {
  /** The pair that best explains the verdict: the first to do the gravest kind of harm. */
  static Optional<Conflict> gravest(List<Hold> holds, Map<String, Event.Wrote> writes) {
    Optional<Conflict> fenced = doubleSale(holds, writes, Event.Wrote::fenced);
    if (fenced.isPresent()) {
      return fenced;
    }
    Optional<Conflict> plain = doubleSale(holds, writes, Event.Wrote::plain);
    // A stale write puts the count back, and blameless holds then sell the same counts again.
    return plain
        .filter(clash -> clash.overlapsIn(holds))
        .or(() -> Overlaps.all(holds).stream().findFirst())
        .or(() -> plain);
  }

  private boolean overlapsIn(List<Hold> holds) {
    return holds.get(later).start() < holds.get(earlier).end();
  }

  /** The first two holds that sold from the same count, and that overlap if any such pair does. */
  private static Optional<Conflict> doubleSale(
      List<Hold> holds,
      Map<String, Event.Wrote> writes,
      Function<Event.Wrote, Event.@Nullable Write> counter) {
    Map<Long, Integer> sellers = new HashMap<>();
    Conflict first = null;
    for (int i = 0; i < holds.size(); i++) {
      Event.Wrote wrote = writes.get(holds.get(i).acquired().hold());
      Event.Write write = wrote == null ? null : counter.apply(wrote);
      Integer seller =
          write != null && write.outcome() == Outcome.SOLD ? sellers.put(write.read(), i) : null;
      if (seller != null) {
        Conflict clash = new Conflict(seller, i);
        if (clash.overlapsIn(holds)) {
          return Optional.of(clash);
        }
        first = first == null ? clash : first;
      }
    }
    return Optional.ofNullable(first);
  }
}
