package dev.locktrial;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a backend promises, as data.
 *
 * @param backend the backend's name, such as {@code redis}
 * @param exclusiveThrough the hazards under which two leases on one lock are never both valid
 * @param risingTokensThrough the hazards under which each token is larger than those before it
 */
public record Guarantees(
    String backend, Set<Hazard> exclusiveThrough, Set<Hazard> risingTokensThrough) {
  public Guarantees {
    exclusiveThrough = ordered(exclusiveThrough);
    risingTokensThrough = ordered(risingTokensThrough);
  }

  /** Both promises, under every hazard but the given ones. */
  public static Guarantees except(String backend, Set<Hazard> exceptions) {
    Set<Hazard> survived = EnumSet.allOf(Hazard.class);
    survived.removeAll(exceptions);
    return new Guarantees(backend, survived, survived);
  }

  private static Set<Hazard> ordered(Set<Hazard> hazards) {
    Set<Hazard> copy = EnumSet.noneOf(Hazard.class);
    copy.addAll(hazards);
    return Collections.unmodifiableSet(copy);
  }
}
