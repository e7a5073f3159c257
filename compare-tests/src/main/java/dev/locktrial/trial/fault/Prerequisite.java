package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Cluster;
import java.util.Optional;

/** The part that a subject must have for a fault to break it. */
public enum Prerequisite {
  NOTHING,
  /** Met by every subject: the running then gives each worker a proxy to the stock. */
  STOCK_LINK,
  SERVERS,
  /** Met by every subject with servers: the trial then starts a second, empty set early on. */
  REPLACEMENT,
  SPARE_SERVER,
  PEERS;

  /** Why the fault does not apply to a subject with this cluster, if it does not. */
  public Optional<String> unmetBy(Optional<Cluster> cluster) {
    if (this != NOTHING && this != STOCK_LINK && cluster.isEmpty()) {
      return Optional.of("the subject has no servers");
    }
    if (this == SPARE_SERVER && !cluster.orElseThrow().canFailOver()) {
      return Optional.of("the subject has no server to fail over to");
    }
    if (this == PEERS && !cluster.orElseThrow().canSplitBrain()) {
      return Optional.of("the subject's servers are independent");
    }
    return Optional.empty();
  }
}
