package dev.locktrial.trial.report.view;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Verdict;
import java.util.List;

/**
 * How a verdict appears in a matrix. The symbol and the word each identify it without colour.
 *
 * @param word short enough for a dozen columns
 * @param broken {@value #BROKEN} if the lock broke a guarantee that it declares, or else empty
 */
public record VerdictMark(Verdict verdict, String symbol, String word, String broken) {
  public static final String BROKEN = "!";
  public static final String BROKEN_MEANING =
      "the lock broke a guarantee that it declares for this fault";

  public static VerdictMark of(Judgement judgement) {
    return of(judgement.verdict(), judgement.brokenGuarantees().isEmpty() ? "" : BROKEN);
  }

  static VerdictMark of(Verdict verdict, String broken) {
    return switch (verdict) {
      case SAFE -> new VerdictMark(verdict, "✓", "safe", broken);
      case SAFE_WITH_FENCING -> new VerdictMark(verdict, "◐", "fenced", broken);
      case STUCK -> new VerdictMark(verdict, "■", "STUCK", broken);
      case UNSAFE -> new VerdictMark(verdict, "✕", "UNSAFE", broken);
      case INCONCLUSIVE -> new VerdictMark(verdict, "?", "unsure", broken);
      case NOT_APPLICABLE -> new VerdictMark(verdict, "·", "n/a", broken);
    };
  }

  /** One for each verdict, best first. */
  public static List<VerdictMark> legend() {
    return List.of(Verdict.values()).reversed().stream().map(verdict -> of(verdict, "")).toList();
  }

  public String label() {
    return verdict.label();
  }

  /** The verdict's meaning, followed by its full name if the short word differs from that. */
  public String explanation() {
    return verdict.meaning() + (word.equalsIgnoreCase(label()) ? "" : " (" + label() + ")");
  }

  boolean bold() {
    return verdict == Verdict.UNSAFE || verdict == Verdict.STUCK;
  }
}
