package dev.locktrial.trial.bench;

import dev.locktrial.trial.subject.TrialKind;
import java.util.Set;
import java.util.function.Predicate;

/** A lock to time, in any of the given kinds. */
record Contender(
    String name, Role role, Set<TrialKind> kinds, Predicate<Workload> suits, Opener opener) {
  private static final Set<TrialKind> MUTEX = Set.of(TrialKind.MUTEX);

  interface Opener {
    Client open(Venue venue) throws Exception;
  }

  static Contender peer(String name, Opener opener) {
    return new Contender(name, Role.PEER, MUTEX, workload -> true, opener);
  }

  /** A bare lock has no way to wait but spinning, so it says nothing under contention. */
  static Contender bare(String name, Opener opener) {
    return new Contender(name, Role.REFERENCE, MUTEX, workload -> !workload.contends(), opener);
  }

  Contender inKinds(TrialKind... others) {
    return new Contender(name, role, Set.of(others), suits, opener);
  }
}
