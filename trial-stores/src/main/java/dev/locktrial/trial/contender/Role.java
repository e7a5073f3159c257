package dev.locktrial.trial.contender;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whose lock a contender is. */
public enum Role {
  OURS,
  PEER,
  /** Not a usable distributed lock. It shows the best that the round trips or the work allow. */
  REFERENCE;

  @JsonValue
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
