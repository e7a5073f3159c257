package dev.locktrial.trial.report.timeline;

import dev.locktrial.inventory.Outcome;
import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Hold;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.Formats;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Two sales from one count, so that the second write erased the first.
 *
 * @param fenced whether it happened on the fenced counter too
 */
record DoubleSale(Event.Wrote lost, Event.Wrote stale, long count, boolean fenced) {
  static Optional<DoubleSale> in(Excerpt excerpt) {
    Event.Wrote one = wrote(excerpt.first());
    Event.Wrote other = wrote(excerpt.next());
    if (one == null || other == null) {
      return Optional.empty();
    }
    Event.Wrote lost = one.t() <= other.t() ? one : other;
    Event.Wrote stale = one.t() <= other.t() ? other : one;
    return soldTwice(one.fenced(), other.fenced())
        .map(count -> new DoubleSale(lost, stale, count, true))
        .or(() ->
            soldTwice(one.plain(), other.plain())
                .map(count -> new DoubleSale(lost, stale, count, false)));
  }

  static boolean isRefused(Event.Wrote wrote) {
    Event.Write fenced = wrote.fenced();
    return fenced != null && fenced.outcome() == Outcome.REFUSED;
  }

  String clause() {
    String both = "both sold from a stock of " + Formats.number(count);
    if (fenced) {
      return both + ", even behind the fence";
    }
    if (isRefused(stale) || isRefused(lost)) {
      String refused = (isRefused(stale) ? stale : lost).worker();
      return both + ", but on the fenced counter " + refused + "'s write was refused";
    }
    return both + ", so one sale was lost";
  }

  private static Event.@Nullable Wrote wrote(@Nullable Hold hold) {
    return hold == null ? null : hold.wrote();
  }

  private static Optional<Long> soldTwice(Event.@Nullable Write one, Event.@Nullable Write other) {
    return one != null && one.outcome() == Outcome.SOLD && one.equals(other)
        ? Optional.of(one.read())
        : Optional.empty();
  }
}
