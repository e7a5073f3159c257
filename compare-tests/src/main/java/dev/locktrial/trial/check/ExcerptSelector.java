package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses an {@link Excerpt}: the holds around the worst conflict, and around the faults. */
final class ExcerptSelector {
  /**
   * A scripted fault has up to this many steps, and all are shown. Of a soak, one fault is shown.
   */
  private static final int MOST_FAULTS = 4;

  private static final int HOLDS_WITHOUT_FAULT = 8;
  private static final int NONE = -1;

  private final History history;
  private final List<Hold> holds;
  private final List<InjectedFault> faults;
  private final NavigableSet<Integer> shown = new TreeSet<>();

  ExcerptSelector(History history, List<Hold> holds, List<InjectedFault> faults) {
    this.history = history;
    this.holds = holds;
    this.faults = faults;
  }

  Excerpt excerpt() {
    Optional<LateWrite> late = LateWrite.first(holds);
    Optional<Conflict> conflict =
        late.map(write -> new Conflict(write.writer(), write.erased()))
            .or(() -> Conflict.worst(holds));
    int resale = late.map(LateWrite::resale).orElse(NONE);
    show(resale, resale);
    List<InjectedFault> shownFaults = faultsToShow(conflict);
    int first = NONE;
    int next = NONE;
    for (InjectedFault fault : shownFaults) {
      next = Hold.startedBy(holds, fault.start());
      int aimed = aimedAt(fault, next);
      first = aimed == NONE ? first : aimed;
      show(aimed, aimed);
      show(next - 1, next + 1);
    }
    if (conflict.isPresent()) {
      first = conflict.get().earlier();
      next = conflict.get().later();
      show(next, next + 1);
    }
    if (first != NONE) {
      int after = Hold.startedBy(holds, holds.get(first).end());
      show(first - 2, first);
      show(after, after + 1);
    }
    if (shown.isEmpty()) {
      show(holds.size() / 2, holds.size() / 2 + HOLDS_WITHOUT_FAULT - 1);
    }
    fillGapsOfOne();
    return new Excerpt(
        workers(),
        shown.stream().map(holds::get).toList(),
        skipped(),
        List.copyOf(shownFaults),
        holdOrNull(first),
        holdOrNull(next),
        holdOrNull(resale),
        conflict.isPresent(),
        history.events().getLast().t());
  }

  /** In a soak: the last fault before the conflict, or else the one that stopped grants longest. */
  private List<InjectedFault> faultsToShow(Optional<Conflict> conflict) {
    if (faults.size() <= MOST_FAULTS) {
      return faults;
    }
    if (conflict.isPresent()) {
      long at = holds.get(conflict.get().later()).start();
      List<InjectedFault> before =
          faults.stream().filter(injected -> injected.start() <= at).toList();
      return before.subList(Math.max(0, before.size() - 1), before.size());
    }
    List<Outage> outages = Outage.after(faults, holds, 0);
    return List.of(faults.get(outages.indexOf(Collections.max(outages, Outage.BY_LONGEST_WAIT))));
  }

  /** The index of the hold that the fault was aimed at, among the first {@code granted}. */
  private int aimedAt(InjectedFault injected, int granted) {
    String aim = injected.event().hold();
    for (int i = granted - 1; aim != null && i >= 0; i--) {
      if (holds.get(i).id().equals(aim)) {
        return i;
      }
    }
    return NONE;
  }

  private void show(int from, int to) {
    IntStream.rangeClosed(Math.max(0, from), Math.min(to, holds.size() - 1)).forEach(shown::add);
  }

  /**
   * The workers alive during the excerpt. A soak replaces those it kills, so it has many others.
   */
  private List<String> workers() {
    long from = holds.get(shown.first()).start();
    long to = holds.get(shown.last()).start();
    List<String> dead =
        history.all(Event.Killed.class).stream()
            .filter(kill -> kill.t() < from)
            .map(Event::worker)
            .toList();
    Stream<String> present =
        history.all(Event.Joined.class).stream()
            .filter(join -> join.t() <= to && !dead.contains(join.worker()))
            .map(Event.Joined::worker);
    return Stream.concat(present, shown.stream().map(holds::get).map(Hold::worker))
        .distinct()
        .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /** Shows a hold that alone would be skipped, because a note that says so takes as much room. */
  private void fillGapsOfOne() {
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

  private @Nullable Hold holdOrNull(int index) {
    return index == NONE || index == holds.size() ? null : holds.get(index);
  }
}
