package dev.locktrial.redis;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * The protections in force, each on unless its option turns it off.
 *
 * @param replicas how many replicas each master has, if the user says; otherwise it is found out
 */
record Protections(Duration sitOut, Optional<Integer> replicas, boolean allowEviction) {
  static Protections of(StoreContext context) {
    return new Protections(
        context.sitOut(), context.url().count("replicas"), context.url().flag("allowEviction"));
  }

  Guarantees guarantees(String backend, boolean replicated) {
    Set<Hazard> open = EnumSet.of(Hazard.CLOCK_JUMP);
    if (sitOut.isZero()) {
      open.add(Hazard.RESTART);
    }
    if (replicated && sitOut.isZero()) {
      open.addAll(Set.of(Hazard.FAILOVER, Hazard.SPLIT_BRAIN));
    }
    if (replicas.equals(Optional.of(0))) {
      open.add(Hazard.SPLIT_BRAIN);
    }
    if (allowEviction) {
      open.add(Hazard.EVICTION);
    }
    return Guarantees.except(backend, open);
  }
}
