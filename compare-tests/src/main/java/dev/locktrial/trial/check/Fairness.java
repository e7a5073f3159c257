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

  /** Requests this close count as tied, since a thread may stall between timestamp and request. */
  private static final long TIE = MILLISECONDS.toNanos(5);

  public Fairness plus(Fairness other) {
    return new Fairness(grants + other.grants, inOrder + other.inOrder);
  }

  static Fairness of(List<Hold> holds, List<InjectedFault> faults) {
    long firstFault = faults.isEmpty() ? Long.MAX_VALUE : faults.getFirst().start();
    List<Hold> beforeFault = holds.stream().takeWhile(hold -> hold.start() < firstFault).toList();
    if (Overlaps.count(beforeFault) > 0
        || beforeFault.stream()
            .anyMatch(hold -> hold.reads() || hold.acquired().permits() != null)) {
      // Order has no meaning when several hold the lock at once.
      return UNMEASURED;
    }
    Map<String, Long> firstGrant = new HashMap<>();
    beforeFault.forEach(hold -> firstGrant.putIfAbsent(hold.worker(), hold.start()));
    // Before its first grant a worker may be loading classes or connecting, and not yet queued.
    // So only requests made after every worker has had a grant are counted.
    long allConnected = firstGrant.values().stream().max(Long::compare).orElse(0L);

    long grants = 0;
    long inOrder = 0;
    long earliestWaiter = Long.MAX_VALUE;
    for (Hold hold : beforeFault.reversed()) {
      if (hold.acquired().since() != null && hold.askedAt() >= allConnected) {
        grants++;
        if (hold.askedAt() - TIE <= earliestWaiter) {
          inOrder++;
        }
        earliestWaiter = Math.min(earliestWaiter, hold.askedAt());
      }
    }
    return new Fairness(grants, inOrder);
  }
}
