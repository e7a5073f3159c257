package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses an {@link Excerpt}: the gravest clash, or else the fault that stopped grants longest. */
final class ExcerptSelector {
  /** A scripted fault has a few steps, which are all shown. A soak has more, and one is shown. */
  private static final int MOST_CAUSES = 4;

  private static final int CALM_HOLDS = 8;
  private static final int NONE = -1;

  private final List<Hold> holds;
  private final List<InjectedFault> strikes;
  private final long end;
  private final Deaths deaths;
  private final List<Event.Joined> joins;
  private final Map<String, Event.Wrote> writes = new HashMap<>();
  private final NavigableSet<Integer> shown = new TreeSet<>();

  ExcerptSelector(History history, List<Hold> holds, List<InjectedFault> strikes) {
    this.holds = holds;
    this.strikes = strikes;
    end = history.events().get(history.events().size() - 1).t();
    deaths = Deaths.in(history);
    joins = history.all(Event.Joined.class);
    history.all(Event.Wrote.class).forEach(wrote -> writes.put(wrote.hold(), wrote));
  }

  Excerpt excerpt() {
    Optional<LateWrite> late = LateWrite.first(holds, writes);
    Optional<Conflict> clash =
        late.map(write -> new Conflict(write.writer(), write.erased()))
            .or(() -> Conflict.gravest(holds, writes));
    int resale = late.map(LateWrite::resale).orElse(NONE);
    show(resale, resale);
    List<InjectedFault> causes = causes(clash);
    int holder = NONE;
    int next = NONE;
    for (InjectedFault cause : causes) {
      next = countUpTo(cause.fault().t());
      int aimed = aimedAt(cause, next);
      holder = aimed == NONE ? holder : aimed;
      show(aimed, aimed);
      show(next - 1, next + 1);
    }
    if (clash.isPresent()) {
      holder = clash.get().earlier();
      next = clash.get().later();
      show(next, next + 1);
    }
    if (holder != NONE) {
      int after = countUpTo(holds.get(holder).end());
      show(holder - 2, holder);
      show(after, after + 1);
    }
    if (shown.isEmpty()) {
      show(holds.size() / 2, holds.size() / 2 + CALM_HOLDS - 1);
    }
    showLoneGaps();
    return new Excerpt(
        workers(),
        shown.stream().map(this::stay).toList(),
        skipped(),
        List.copyOf(causes),
        stayIfAny(holder),
        stayIfAny(next),
        stayIfAny(resale),
        clash.isPresent(),
        end);
  }

  private List<InjectedFault> causes(Optional<Conflict> clash) {
    if (strikes.size() <= MOST_CAUSES) {
      return strikes;
    }
    if (clash.isPresent()) {
      long at = holds.get(clash.get().later()).start();
      List<InjectedFault> before =
          strikes.stream().filter(strike -> strike.fault().t() <= at).toList();
      return before.subList(Math.max(0, before.size() - 1), before.size());
    }
    List<Outage> outages = Outage.after(strikes, holds, 0);
    return IntStream.range(0, strikes.size())
        .boxed()
        .max(Comparator.comparing(outages::get, Outage.BY_LONGEST_WAIT))
        .map(strikes::get)
        .stream()
        .toList();
  }

  private int aimedAt(InjectedFault strike, int granted) {
    String aim = strike.fault().hold();
    for (int i = granted - 1; aim != null && i >= 0; i--) {
      if (holds.get(i).acquired().hold().equals(aim)) {
        return i;
      }
    }
    return NONE;
  }

  private int countUpTo(long t) {
    return (int) holds.stream().takeWhile(hold -> hold.start() <= t).count();
  }

  private void show(int first, int last) {
    IntStream.rangeClosed(Math.max(0, first), Math.min(last, holds.size() - 1)).forEach(shown::add);
  }

  /** A soak replaces the workers that it kills, and only those of this moment get a lane. */
  private List<String> workers() {
    long from = holds.get(shown.first()).start();
    long to = holds.get(shown.last()).start();
    Stream<String> present =
        joins.stream()
            .filter(join -> join.t() <= to && !deaths.diedBefore(join.worker(), from))
            .map(Event.Joined::worker);
    return Stream.concat(present, shown.stream().map(holds::get).map(Hold::worker))
        .distinct()
        .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /** One hold takes no more room than a note that it is left out. */
  private void showLoneGaps() {
    shown.addAll(shown.stream().filter(i -> shown.contains(i + 2)).map(i -> i + 1).toList());
  }

  private List<Excerpt.Skipped> skipped() {
    List<Excerpt.Skipped> skipped = new ArrayList<>();
    for (int index : shown) {
      Integer following = shown.higher(index);
      if (following != null && following > index + 1) {
        skipped.add(
            new Excerpt.Skipped(
                holds.get(index + 1).start(),
                holds.get(following - 1).start(),
                following - index - 1));
      }
    }
    return skipped;
  }

  private Excerpt.@Nullable Stay stayIfAny(int index) {
    return index == NONE || index == holds.size() ? null : stay(index);
  }

  private Excerpt.Stay stay(int index) {
    Hold hold = holds.get(index);
    return new Excerpt.Stay(
        hold.acquired(),
        hold.end(),
        deaths.ended(hold),
        LossNotice.toldAt(hold),
        !hold.looks().isEmpty(),
        writes.get(hold.acquired().hold()));
  }
}
