package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A verdict and the figures behind it.
 *
 * @param reason why the verdict is not applicable or inconclusive
 * @param outOfOrder grants of a fair lock that overtook a queued waiter
 * @param earlyOpenings waiters that a latch let through before its last arrival
 * @param oversoldFenced null if no hold had a token
 * @param recoveryMillis from the fault to the next grant, and of several faults the longest
 * @param refused purchases that the fence guard stopped
 * @param brokenGuarantees what the lock declared for these faults and did not keep to
 */
public record Judgement(
    Verdict verdict,
    @Nullable String reason,
    long overlaps,
    long validOverlaps,
    long tokenRegressions,
    long outOfOrder,
    long earlyOpenings,
    long oversold,
    @Nullable Long oversoldFenced,
    @Nullable Long recoveryMillis,
    long holds,
    long sold,
    long refused,
    List<String> brokenGuarantees,
    List<Outage> outages,
    List<HeapSample> heap) {

  /** Runs every checker. */
  public static Judgement of(History history) {
    List<Event.NotApplicable> skipped = history.all(Event.NotApplicable.class);
    if (!skipped.isEmpty()) {
      return withoutFigures(Verdict.NOT_APPLICABLE, skipped.get(0).reason());
    }
    long origin = history.events().get(0).t();
    List<Hold> holds = Hold.allIn(history);
    List<InjectedFault> strikes = InjectedFault.allIn(history);
    List<Hold> served = Occupancy.filling(holds);
    QueueOrder order = QueueOrder.in(history, holds);
    LatchOpenings latches = LatchOpenings.in(history);
    boolean ofLatches = latches.arrivals() > 0;
    List<Outage> outages = ofLatches ? List.of() : Outage.after(strikes, served, origin);
    Optional<String> doubt =
        InconclusiveCheck.about(history, holds, strikes)
            .or(() ->
                ofLatches
                    ? Optional.empty()
                    : InconclusiveCheck.aboutLoad(history, holds, served, order));
    long overlaps = Overlaps.count(holds);
    long validOverlaps = ValidOverlaps.count(holds);
    long regressions = TokenRegressions.count(holds);
    Sales plain = Sales.plain(history);
    Sales fenced = Sales.fenced(history);
    boolean hasTokens = holds.stream().anyMatch(hold -> hold.acquired().token() != null);
    boolean breached = overlaps > 0 || plain.oversold() > 0;

    Verdict verdict;
    if (doubt.isPresent()) {
      verdict = Verdict.INCONCLUSIVE;
    } else if (order.outOfOrder() + latches.early() > 0
        || (hasTokens ? fenced.oversold() > 0 : breached)) {
      verdict = Verdict.UNSAFE;
    } else if (ofLatches ? latches.stuck() : isStuck(served, strikes)) {
      verdict = Verdict.STUCK;
    } else {
      verdict = breached ? Verdict.SAFE_WITH_FENCING : Verdict.SAFE;
    }
    return new Judgement(
        verdict,
        doubt.orElse(null),
        overlaps,
        validOverlaps,
        regressions,
        order.outOfOrder(),
        latches.early(),
        plain.oversold(),
        hasTokens ? fenced.oversold() : null,
        verdict == Verdict.STUCK ? null : longestRecovery(outages),
        holds.size(),
        plain.sold(),
        fenced.refused(),
        DeclaredGuarantees.in(history)
            .brokenBy(validOverlaps, regressions, fenced.oversold(), order, latches),
        outages,
        HeapSample.allIn(history, origin));
  }

  /** For a history that could not be read. */
  public static Judgement inconclusive(String reason) {
    return withoutFigures(Verdict.INCONCLUSIVE, reason);
  }

  /** Whether the trial fails on this cell. Finding an unsafe lock is its job, and no failure. */
  public boolean failsTrial() {
    return verdict == Verdict.INCONCLUSIVE || !brokenGuarantees.isEmpty();
  }

  private static Judgement withoutFigures(Verdict verdict, String reason) {
    return new Judgement(
        verdict, reason, 0, 0, 0, 0, 0, 0, null, null, 0, 0, 0, List.of(), List.of(), List.of());
  }

  private static boolean isStuck(List<Hold> holds, List<InjectedFault> strikes) {
    return !strikes.isEmpty()
        && holds.get(holds.size() - 1).start() <= strikes.get(strikes.size() - 1).lastStep();
  }

  private static @Nullable Long longestRecovery(List<Outage> outages) {
    return outages.stream()
        .map(Outage::recoveryMillis)
        .filter(Objects::nonNull)
        .max(Long::compare)
        .orElse(null);
  }
}
