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

  /** Redisson waits for replicas that are attached, and never sits out. */
  static Protections ofRedisson(StoreContext context) {
    return new Protections(Duration.ZERO, Optional.empty(), context.url().flag("allowEviction"));
  }

  /** For a master that may have replicas. */
  Guarantees ofGroup(Topology topology) {
    Set<Hazard> open = openOnAnyServer();
    if (sitOut.isZero()) {
      open.addAll(Set.of(Hazard.FAILOVER, Hazard.SPLIT_BRAIN));
    }
    // A lone address cannot tell of replicas that its master forgot when it restarted.
    if (replicas.map(count -> count == 0).orElse(topology instanceof Topology.Single)) {
      open.add(Hazard.SPLIT_BRAIN);
    }
    return Guarantees.except("redis", open);
  }

  Guarantees ofQuorum() {
    return Guarantees.except("redlock", openOnAnyServer());
  }

  private Set<Hazard> openOnAnyServer() {
    Set<Hazard> open = EnumSet.of(Hazard.CLOCK_JUMP);
    if (sitOut.isZero()) {
      open.add(Hazard.RESTART);
    }
    if (allowEviction) {
      open.add(Hazard.EVICTION);
    }
    return open;
  }
}
