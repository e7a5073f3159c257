package dev.locktrial.trial.report.result;

import static dev.locktrial.trial.report.result.Formats.count;
import static dev.locktrial.trial.report.result.Formats.number;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Puts a judgement into plain words. */
public final class Findings {
  private Findings() {}

  /** Whether there is more to say than that nothing went wrong. */
  public static boolean isNotable(Judgement judgement) {
    Verdict verdict = judgement.verdict();
    return (verdict != Verdict.SAFE && verdict != Verdict.NOT_APPLICABLE)
        || judgement.tokenRegressions() > 0
        || !judgement.brokenGuarantees().isEmpty();
  }

  static String sentence(Judgement judgement) {
    String story =
        switch (judgement.verdict()) {
          case NOT_APPLICABLE -> "Not run: " + judgement.reason();
          case INCONCLUSIVE -> "No verdict: " + judgement.reason();
          case STUCK -> "Nobody got the lock after the fault";
          case SAFE ->
              judgement.holds() == 0
                  ? "Every latch opened, and none before its last arrival"
                  : count(judgement.holds(), "hold") + " had no overlap and no oversell";
          case UNSAFE, SAFE_WITH_FENCING -> breach(judgement);
        };
    List<String> clauses = new ArrayList<>(List.of(story));
    if (judgement.tokenRegressions() > 0) {
      clauses.add(count(judgement.tokenRegressions(), "token") + " failed to rise");
    }
    if (!judgement.brokenGuarantees().isEmpty()) {
      clauses.add(
          "this breaks the declared guarantee of "
              + String.join(" and ", judgement.brokenGuarantees()));
    }
    String sentence = String.join("; ", clauses);
    return sentence.endsWith(".") ? sentence : sentence + ".";
  }

  private static String breach(Judgement judgement) {
    if (judgement.earlyOpenings() > 0) {
      return count(judgement.earlyOpenings(), "waiter") + " passed a latch before its last arrival";
    }
    if (judgement.outOfOrder() > 0) {
      return count(judgement.outOfOrder(), "grant") + " overtook a waiter that had queued";
    }
    // Holders that share a lock sell nothing.
    if (judgement.sold() == 0) {
      return "%s went past the limit of holders, %s of them while all were told that they held"
          .formatted(count(judgement.overlaps(), "hold"), number(judgement.validOverlaps()));
    }
    return overlaps(judgement) + ", and " + oversell(judgement);
  }

  private static String overlaps(Judgement judgement) {
    if (judgement.overlaps() == 0) {
      return "No holds overlapped";
    }
    String began = count(judgement.overlaps(), "hold") + " began while another was open";
    return judgement.validOverlaps() == 0
        ? began
        : began + " (" + number(judgement.validOverlaps()) + " with both told they held the lock)";
  }

  private static String oversell(Judgement judgement) {
    String plain = "the shop oversold by " + number(judgement.oversold());
    Long fenced = judgement.oversoldFenced();
    if (fenced == null) {
      return plain + ", with no token to fence with";
    }
    return plain + " without fencing and by " + number(fenced) + " with it";
  }
}
