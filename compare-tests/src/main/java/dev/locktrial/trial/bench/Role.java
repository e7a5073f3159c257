package dev.locktrial.trial.bench;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whose lock a contender is. */
public enum Role {
  OURS,
  PEER,
  /** Not a usable distributed lock: it shows the limit that round trips or the work set. */
  REFERENCE;

  @JsonValue
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
