package dev.locktrial.trial.check;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How soon a holder learnt that a fault had cost it the lock.
 *
 * @param noticeMillis from the fault until the lock told it so; null if the lock never did
 * @param late whether someone else was granted the lock before it knew
 */
public record LossNotice(@Nullable Long noticeMillis, boolean late) {
  /** A parked holder checks every 10 ms, so its notice can be stamped up to two checks late. */
  private static final long TOLERANCE = MILLISECONDS.toNanos(25);

  /** The slowest notice among the holders that a fault was aimed at and that were not killed. */
  static Optional<LossNotice> slowest(List<Hold> holds, List<InjectedFault> faults) {
    Map<String, Long> aimedAt = new HashMap<>();
    for (InjectedFault fault : faults) {
      if (fault.event().hold() != null) {
        aimedAt.putIfAbsent(fault.event().hold(), fault.start());
      }
    }
    List<LossNotice> notices = new ArrayList<>();
    for (int i = 0; i < holds.size(); i++) {
      Hold hold = holds.get(i);
      Long fault = aimedAt.get(hold.id());
      if (fault == null || hold.killed()) {
        continue;
      }
      int following = Math.max(i + 1, Hold.startedBy(holds, fault));
      long next = following < holds.size() ? holds.get(following).start() : Long.MAX_VALUE;
      Long told = hold.toldOfLoss();
      if (told != null) {
        long millis = NANOSECONDS.toMillis(Math.max(0, told - fault));
        notices.add(new LossNotice(millis, told - TOLERANCE > next));
      } else if (next < hold.end()) {
        notices.add(new LossNotice(null, true));
      }
    }
    return notices.stream()
        .max(Comparator.comparing(LossNotice::noticeMillis, Comparator.nullsLast(Long::compare)));
  }
}
