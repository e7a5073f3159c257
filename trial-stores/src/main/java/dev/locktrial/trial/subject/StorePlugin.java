package dev.locktrial.trial.subject;

import dev.locktrial.testkit.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells the trial and the sale how to start a store's servers, and which locks run on them. It is
 * found with {@link java.util.ServiceLoader}. To be timed by the benchmark too, it also implements
 * {@code BenchStore}.
 *
 * <p>Workers and shops load every plug-in, and call only {@link #subjects}. A shop has neither the
 * test kit nor the libraries that only the benchmark uses, so that method and the static fields
 * must not need them.
 */
public interface StorePlugin {
  /** The locks, in the order of the report. They may also run on another plug-in's servers. */
  List<Subject> subjects();

  /** The kinds of cluster that {@link #start} can start. */
  default Set<Servers> servers() {
    return Set.of();
  }

  /** Starts a fresh cluster, which the caller closes. Several threads may call it at once. */
  default Cluster start(Servers servers, Deployment deployment) {
    throw new UnsupportedOperationException(getClass().getName() + " does not implement start()");
  }

  /** How {@link #start} sets the servers up, as labels and values for the report. */
  default Map<String, String> settings(Deployment deployment) {
    return Map.of();
  }

  /** The client libraries whose versions the report shows, each with any one of its classes. */
  default Map<String, Class<?>> libraries() {
    return Map.of();
  }
}
