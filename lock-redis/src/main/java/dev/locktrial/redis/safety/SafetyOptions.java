package dev.locktrial.redis.safety;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The URL options that can turn a protection off, and the guarantees that follow from them.
 *
 * @param replicas how many replicas each master has, if the user says; otherwise it is found out
 */
public record SafetyOptions(Duration sitOut, Optional<Integer> replicas, boolean allowEviction) {
  private static final Logger LOG = LoggerFactory.getLogger(SafetyOptions.class);

  public static SafetyOptions of(StoreContext context) {
    return new SafetyOptions(
        SitOut.optionOf(context),
        context.url().count("replicas"),
        context.url().flag("allowEviction"));
  }

  /** Redisson waits for replicas that are attached, and never sits out. */
  public static SafetyOptions ofRedisson(StoreContext context) {
    return new SafetyOptions(Duration.ZERO, Optional.empty(), context.url().flag("allowEviction"));
  }

  /** For a master that may have replicas. */
  public Guarantees ofGroup(String backend, Topology topology, boolean noticesRestores) {
    Set<Hazard> exceptions = exceptionsOnAnyServer(noticesRestores);
    if (sitOut.isZero()) {
      exceptions.addAll(Set.of(Hazard.FAILOVER, Hazard.SPLIT_BRAIN));
    }
    // A master forgets its replicas when it restarts. With one address and no replicas option,
    // nobody else can say that it had some.
    if (replicas.map(count -> count == 0).orElse(topology instanceof Topology.Single)) {
      exceptions.add(Hazard.SPLIT_BRAIN);
    }
    return Guarantees.except(backend, exceptions);
  }

  public Guarantees ofQuorum(boolean noticesRestores) {
    return Guarantees.except("redlock", exceptionsOnAnyServer(noticesRestores));
  }

  private Set<Hazard> exceptionsOnAnyServer(boolean noticesRestores) {
    Set<Hazard> exceptions = EnumSet.of(Hazard.CLOCK_JUMP);
    if (sitOut.isZero()) {
      exceptions.addAll(Set.of(Hazard.RESTART, Hazard.REPLACEMENT, Hazard.RESTORE));
    } else if (!noticesRestores) {
      LOG.warn(
          "Redis does not show a small hash as compact, so a backup that is restored key by key into"
              + " the running server can give two holders. Allow OBJECT ENCODING (ACL SETUSER <user>"
              + " +object), and keep the defaults of hash-max-listpack-entries and hash-max-listpack-value");
      exceptions.add(Hazard.RESTORE);
    }
    if (allowEviction) {
      exceptions.add(Hazard.EVICTION);
    }
    return exceptions;
  }
}
