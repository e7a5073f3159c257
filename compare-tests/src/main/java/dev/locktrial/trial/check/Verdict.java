package dev.locktrial.trial.check;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a history shows. The first that applies is the verdict. */
public enum Verdict {
  NOT_APPLICABLE("the subject has no such part to break"),
  INCONCLUSIVE("the fault missed, contention was too low, or the history is damaged"),
  UNSAFE("an overlap or an oversell that fencing did not stop"),
  STUCK("nobody got the lock after the fault"),
  SAFE_WITH_FENCING(
      "an overlap or an oversell, and only stock behind the fence guard was protected"),
  SAFE("no overlap and no oversell");

  private final String meaning;

  Verdict(String meaning) {
    this.meaning = meaning;
  }

  public String meaning() {
    return meaning;
  }

  /** The name in results and reports, such as {@code safe-with-fencing}. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
