package dev.locktrial.trial.check;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A holder that a fault was aimed at, and that lived to lose its lock.
 *
 * @param noticeMillis from the fault until the lock told it so; null if the lock never did
 * @param late whether someone else was granted the lock before it knew
 */
public record LossNotice(@Nullable Long noticeMillis, boolean late) {
  /** A parked holder looks every 10 ms, so a notice can seem two looks later than it was. */
  private static final long RESOLUTION = MILLISECONDS.toNanos(25);

  private static final Comparator<LossNotice> BY_NOTICE =
      Comparator.comparing(LossNotice::noticeMillis, Comparator.nullsLast(Long::compare));

  /** The loss that took longest to be noticed. */
  static Optional<LossNotice> slowest(
      List<Hold> holds, List<InjectedFault> strikes, Deaths deaths) {
    Map<String, Long> aimedAt = new HashMap<>();
    for (InjectedFault strike : strikes) {
      if (strike.fault().hold() != null) {
        aimedAt.putIfAbsent(strike.fault().hold(), strike.fault().t());
      }
    }
    LossNotice slowest = null;
    for (int i = 0; i < holds.size(); i++) {
      Hold hold = holds.get(i);
      Long fault = aimedAt.get(hold.acquired().hold());
      if (fault == null || deaths.ended(hold)) {
        continue;
      }
      Long told = toldAt(hold);
      long next = nextGrant(holds.subList(i + 1, holds.size()), fault);
      if (told != null || next < hold.end()) {
        LossNotice loss =
            told == null
                ? new LossNotice(null, true)
                : new LossNotice(
                    NANOSECONDS.toMillis(Math.max(0, told - fault)), told - RESOLUTION > next);
        slowest = slowest == null || BY_NOTICE.compare(loss, slowest) > 0 ? loss : slowest;
      }
    }
    return Optional.ofNullable(slowest);
  }

  /**
   * By when the holder had its first no, if it had one. A look is stamped before the lock is asked,
   * and the answer can take seconds, so the stamp that proves it arrived is the next one.
   */
  static @Nullable Long toldAt(Hold hold) {
    List<Hold.Look> looks = hold.looks();
    for (int i = 0; i < looks.size(); i++) {
      if (!looks.get(i).valid()) {
        return i + 1 < looks.size() ? looks.get(i + 1).t() : hold.end();
      }
    }
    return null;
  }

  private static long nextGrant(List<Hold> later, long fault) {
    return later.stream()
        .mapToLong(Hold::start)
        .filter(start -> start > fault)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }
}
