package dev.locktrial.redis;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The protections in force, each on unless its option turns it off.
 *
 * @param replicas how many replicas each master has, if the user says; otherwise it is found out
 */
record Protections(Duration sitOut, Optional<Integer> replicas, boolean allowEviction) {
  private static final Logger LOG = LoggerFactory.getLogger(Protections.class);

  static Protections of(StoreContext context) {
    return new Protections(
        SitOut.optionOf(context),
        context.url().count("replicas"),
        context.url().flag("allowEviction"));
  }

  /** Redisson waits for replicas that are attached, and never sits out. */
  static Protections ofRedisson(StoreContext context) {
    return new Protections(Duration.ZERO, Optional.empty(), context.url().flag("allowEviction"));
  }

  /** For a master that may have replicas. */
  Guarantees ofGroup(Topology topology, boolean noticesRestores) {
    Set<Hazard> open = openOnAnyServer(noticesRestores);
    if (sitOut.isZero()) {
      open.addAll(Set.of(Hazard.FAILOVER, Hazard.SPLIT_BRAIN));
    }
    // A lone address cannot tell of replicas that its master forgot when it restarted.
    if (replicas.map(count -> count == 0).orElse(topology instanceof Topology.Single)) {
      open.add(Hazard.SPLIT_BRAIN);
    }
    return Guarantees.except("redis", open);
  }

  Guarantees ofQuorum(boolean noticesRestores) {
    return Guarantees.except("redlock", openOnAnyServer(noticesRestores));
  }

  private Set<Hazard> openOnAnyServer(boolean noticesRestores) {
    Set<Hazard> open = EnumSet.of(Hazard.CLOCK_JUMP);
    if (sitOut.isZero()) {
      open.addAll(Set.of(Hazard.RESTART, Hazard.REPLACEMENT, Hazard.RESTORE));
    } else if (!noticesRestores) {
      LOG.warn(
          "Redis does not show a small hash as compact, so a backup that is restored key by key into"
              + " the running server can give two holders. Allow OBJECT ENCODING (ACL SETUSER <user>"
              + " +object), and keep the defaults of hash-max-listpack-entries and hash-max-listpack-value");
      open.add(Hazard.RESTORE);
    }
    if (allowEviction) {
      open.add(Hazard.EVICTION);
    }
    return open;
  }
}
