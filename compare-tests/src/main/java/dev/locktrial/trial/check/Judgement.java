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
      return withoutFigures(Verdict.NOT_APPLICABLE, skipped.getFirst().reason());
    }
    long origin = history.events().getFirst().t();
    List<Hold> holds = Hold.allIn(history);
    List<InjectedFault> faults = InjectedFault.allIn(history);
    List<Hold> atCapacity = Occupancy.atCapacity(holds);
    QueueOrder order = QueueOrder.in(history, holds);
    LatchOpenings latches = LatchOpenings.in(history);
    boolean testsLatches = latches.arrivals() > 0;
    List<Outage> outages = testsLatches ? List.of() : Outage.after(faults, atCapacity, origin);
    Optional<String> whyInconclusive =
        InconclusiveCheck.ofScript(history, holds, faults)
            .or(() ->
                testsLatches
                    ? Optional.empty()
                    : InconclusiveCheck.ofContention(history, holds, atCapacity, order));
    long overlaps = Overlaps.count(holds);
    long validOverlaps = ValidOverlaps.count(holds);
    long regressions = TokenRegressions.count(holds);
    Sales plain = Sales.plain(history);
    Sales fenced = Sales.fenced(history);
    boolean hasTokens = holds.stream().anyMatch(hold -> hold.token() != null);
    boolean breached = overlaps > 0 || plain.oversold() > 0;

    Verdict verdict;
    if (whyInconclusive.isPresent()) {
      verdict = Verdict.INCONCLUSIVE;
    } else if (order.outOfOrder() + latches.early() > 0
        || (hasTokens ? fenced.oversold() > 0 : breached)) {
      verdict = Verdict.UNSAFE;
    } else if (testsLatches ? latches.stuck() : isStuck(atCapacity, faults)) {
      verdict = Verdict.STUCK;
    } else {
      verdict = breached ? Verdict.SAFE_WITH_FENCING : Verdict.SAFE;
    }
    return new Judgement(
        verdict,
        whyInconclusive.orElse(null),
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

  /** Whether the command should fail. An unsafe lock alone is a finding, and not a failure. */
  public boolean failsTrial() {
    return verdict == Verdict.INCONCLUSIVE || !brokenGuarantees.isEmpty();
  }

  private static Judgement withoutFigures(Verdict verdict, String reason) {
    return new Judgement(
        verdict, reason, 0, 0, 0, 0, 0, 0, null, null, 0, 0, 0, List.of(), List.of(), List.of());
  }

  private static boolean isStuck(List<Hold> holds, List<InjectedFault> faults) {
    return !faults.isEmpty() && holds.getLast().start() <= faults.getLast().end();
  }

  private static @Nullable Long longestRecovery(List<Outage> outages) {
    return outages.stream()
        .map(Outage::recoveryMillis)
        .filter(Objects::nonNull)
        .max(Long::compare)
        .orElse(null);
  }
}
