package dev.locktrial.trial.subject;

import dev.locktrial.testkit.Cluster;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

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

  /**
   * The kinds of cluster that it can start, each with a function that starts a fresh one. Several
   * threads may call a function at once, and each closes the cluster that it gets.
   */
  default Map<Servers, Function<Deployment, Cluster>> clusters() {
    return Map.of();
  }

  /** How the servers are set up, as labels and values for the report. */
  default Map<String, String> settings(Deployment deployment) {
    return Map.of();
  }

  /** The client libraries whose versions the report shows, each with any one of its classes. */
  default Map<String, Class<?>> libraries() {
    return Map.of();
  }
}
