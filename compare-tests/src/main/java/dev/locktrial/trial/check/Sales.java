package dev.locktrial.trial.check;

import dev.locktrial.inventory.Outcome;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one counter.
 *
 * @param sold acknowledged sales
 * @param oversold acknowledged sales minus the fall in stock
 * @param refused purchases that the fence guard stopped
 */
record Sales(long sold, long oversold, long refused) {
  static Sales plain(History history) {
    return of(history, Event.Wrote::plain, Event.Counted::plain);
  }

  static Sales fenced(History history) {
    return of(history, Event.Wrote::fenced, Event.Counted::fenced);
  }

  private static Sales of(
      History history,
      Function<Event.Wrote, Event.@Nullable Write> counter,
      ToLongFunction<Event.Counted> level) {
    List<Event.Write> writes =
        history.all(Event.Wrote.class).stream().map(counter).filter(Objects::nonNull).toList();
    long[] sold =
        writes.stream()
            .filter(write -> write.outcome() == Outcome.SOLD)
            .mapToLong(Event.Write::read)
            .sorted()
            .toArray();
    long refused = writes.stream().filter(write -> write.outcome() == Outcome.REFUSED).count();

    // A write that was never acknowledged, such as a killed worker's, lowers the stock with no
    // sale. That could hide an oversell in the totals, so repeated sales from one count are counted
    // too.
    long oversold = 0;
    for (int i = 1; i < sold.length; i++) {
      if (sold[i] == sold[i - 1]) {
        oversold++;
      }
    }
    List<Event.Counted> counts = history.all(Event.Counted.class);
    if (counts.size() > 1) {
      long fall = level.applyAsLong(counts.getFirst()) - level.applyAsLong(counts.getLast());
      oversold = Math.max(oversold, sold.length - fall);
    }
    return new Sales(sold.length, oversold, refused);
  }
}
