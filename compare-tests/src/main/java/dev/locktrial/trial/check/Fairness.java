package dev.locktrial.trial.check;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How far grants followed the order of requests, before any fault.
 *
 * @param inOrder the grants that passed nobody who had asked earlier and was served later
 */
public record Fairness(long grants, long inOrder) {
  public static final Fairness UNMEASURED = new Fairness(0, 0);

  /** A thread can be descheduled between its stamp and its request, so near ties are no order. */
  private static final long TIE = MILLISECONDS.toNanos(5);

  public Fairness plus(Fairness other) {
    return new Fairness(grants + other.grants, inOrder + other.inOrder);
  }

  static Fairness of(List<Hold> holds, List<InjectedFault> strikes) {
    long calmUntil = strikes.isEmpty() ? Long.MAX_VALUE : strikes.get(0).fault().t();
    List<Hold> calm = holds.stream().takeWhile(hold -> hold.start() < calmUntil).toList();
    if (Overlaps.count(calm) > 0 || calm.stream().anyMatch(Hold::shares)) {
      // Holders that are let in together stand in no order.
      return UNMEASURED;
    }
    Map<String, Long> firstGrant = new HashMap<>();
    calm.forEach(hold -> firstGrant.putIfAbsent(hold.worker(), hold.start()));
    // Until its first grant a worker is loading classes and connecting, and is in no queue.
    long warm = firstGrant.values().stream().max(Long::compare).orElse(0L);

    long grants = 0;
    long inOrder = 0;
    long earliestWaiter = Long.MAX_VALUE;
    for (int i = calm.size() - 1; i >= 0; i--) {
      Hold hold = calm.get(i);
      if (hold.acquired().since() != null && hold.since() >= warm) {
        grants++;
        if (hold.since() - TIE <= earliestWaiter) {
          inOrder++;
        }
        earliestWaiter = Math.min(earliestWaiter, hold.since());
      }
    }
    return new Fairness(grants, inOrder);
  }
}
