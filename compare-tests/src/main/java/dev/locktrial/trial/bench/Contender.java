package dev.locktrial.trial.bench;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.function.Predicate;

/** A lock to time. */
record Contender(String name, Role role, Predicate<Workload> suits, Opener opener) {
  enum Role {
    OURS,
    PEER,
    /** Not a usable distributed lock: it shows the limit that round trips or the work set. */
    REFERENCE;

    @JsonValue
    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  interface Opener {
    Client open(Venue venue) throws Exception;
  }

  static Contender peer(String name, Opener opener) {
    return new Contender(name, Role.PEER, workload -> true, opener);
  }

  /** A bare lock has no way to wait but spinning, so it says nothing under contention. */
  static Contender bare(String name, Opener opener) {
    return new Contender(name, Role.REFERENCE, workload -> !workload.isContended(), opener);
  }
}
