package dev.locktrial.trial.check;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How long grants stopped after one fault.
 *
 * @param atMillis when it was injected, from the start of the history
 * @param strikeMillis how long it took to take effect: for a failover, the store's own time
 * @param lastedMillis how long it was until the trial undid it; null if it needed no undoing
 * @param recoveryMillis from the fault to the next grant; null if there was none
 * @param longestWaitMillis the longest time with no grant between this fault and the next. It
 *     differs from the recovery when a grant slips in before the fault takes effect.
 */
public record Outage(
    String fault,
    String target,
    long atMillis,
    @Nullable Long strikeMillis,
    @Nullable Long lastedMillis,
    @Nullable Long recoveryMillis,
    @Nullable Long longestWaitMillis) {

  /** Orders by the longest wait, and a wait that never ended is longest of all. */
  public static final Comparator<Outage> BY_LONGEST_WAIT =
      Comparator.comparing(Outage::longestWaitMillis, Comparator.nullsLast(Long::compare));

  static List<Outage> after(List<InjectedFault> faults, List<Hold> holds, long origin) {
    List<Outage> outages = new ArrayList<>();

    for (int i = 0; i < faults.size(); i++) {
      InjectedFault injected = faults.get(i);
      long from = injected.start();
      long until = i + 1 < faults.size() ? faults.get(i + 1).start() : Long.MAX_VALUE;
      int next = Hold.startedBy(holds, from);
      boolean recovered = next < holds.size();
      outages.add(
          new Outage(
              injected.event().kind(),
              injected.event().target(),
              NANOSECONDS.toMillis(from - origin),
              millisBetween(from, injected.confirmed()),
              millisBetween(from, injected.healing()),
              recovered ? millisBetween(from, holds.get(next).start()) : null,
              recovered ? longestWait(holds.subList(next, holds.size()), from, until) : null));
    }
    return outages;
  }

  private static Long longestWait(List<Hold> holds, long from, long until) {
    long longest = 0;
    long previous = from;
    for (int i = 0; i < holds.size() && previous < until; i++) {
      longest = Math.max(longest, Math.min(until, holds.get(i).start()) - previous);
      previous = holds.get(i).start();
    }
    return NANOSECONDS.toMillis(longest);
  }

  private static @Nullable Long millisBetween(long from, @Nullable Long to) {
    return to == null ? null : NANOSECONDS.toMillis(to - from);
  }
}
