package dev.locktrial.trial.report.view;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Verdict;
import java.util.ArrayList;
import java.util.List;

/**
 * How a verdict appears in a matrix. The symbol and the word each tell it without colour.
 *
 * @param word short enough for a dozen columns
 * @param broken {@value #BROKEN} if the lock broke a guarantee that it declares, or else empty
 */
public record VerdictMark(String label, String symbol, String word, String meaning, String broken) {
  public static final String BROKEN = "!";
  public static final String BROKEN_MEANING =
      "the lock broke a guarantee that it declares for this fault";

  public static VerdictMark of(Judgement judgement) {
    return of(judgement.verdict(), judgement.brokenGuarantees().isEmpty() ? "" : BROKEN);
  }

  /** The meaning, with the verdict's full name if the word is not that. */
  public String explanation() {
    return word.equalsIgnoreCase(label) ? meaning : meaning + " (" + label + ")";
  }

  /** Whether the reader should stop at it. */
  boolean grave() {
    return label.equals(Verdict.UNSAFE.label()) || label.equals(Verdict.STUCK.label());
  }

  /** One for each verdict, best first. */
  public static List<VerdictMark> legend() {
    List<VerdictMark> legend = new ArrayList<>();
    for (Verdict verdict : Verdict.values()) {
      legend.add(0, of(verdict));
    }
    return legend;
  }

  static VerdictMark of(Verdict verdict) {
    return of(verdict, "");
  }

  private static VerdictMark of(Verdict verdict, String broken) {
    return switch (verdict) {
      case SAFE -> of(verdict, "✓", "safe", broken);
      case SAFE_WITH_FENCING -> of(verdict, "◐", "fenced", broken);
      case STUCK -> of(verdict, "■", "STUCK", broken);
      case UNSAFE -> of(verdict, "✕", "UNSAFE", broken);
      case INCONCLUSIVE -> of(verdict, "?", "unsure", broken);
      case NOT_APPLICABLE -> of(verdict, "·", "n/a", broken);
    };
  }

  private static VerdictMark of(Verdict verdict, String symbol, String word, String broken) {
    return new VerdictMark(verdict.label(), symbol, word, verdict.meaning(), broken);
  }
}
