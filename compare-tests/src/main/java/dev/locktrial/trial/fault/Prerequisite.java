package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Cluster;
import java.util.Optional;

/** What a fault needs from the subject, or from the trial. */
public enum Prerequisite {
  NOTHING,
  /** A proxy between each worker and the stock, which the trial provides for any subject. */
  STOCK_LINK,
  SERVERS,
  /** Servers, of which the trial starts a second, empty set early on. */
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
