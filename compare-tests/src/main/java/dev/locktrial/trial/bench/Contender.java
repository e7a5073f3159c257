package dev.locktrial.trial.bench;

import java.util.function.Predicate;

/** A lock to time. */
record Contender(String name, Role role, Predicate<Workload> suits, Opener opener) {
  interface Opener {
    Client open(Venue venue) throws Exception;
  }

  static Contender peer(String name, Opener opener) {
    return new Contender(name, Role.PEER, workload -> true, opener);
  }

  /** A bare lock has no way to wait but spinning, so it says nothing under contention. */
  static Contender bare(String name, Opener opener) {
    return new Contender(name, Role.REFERENCE, workload -> !workload.contends(), opener);
  }
}
