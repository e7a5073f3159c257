package dev.locktrial.trial.stage;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.trial.worker.TrialLock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A lock and the servers that it runs on.
 *
 * @param lock what each worker makes to reach the lock
 * @param cluster starts fresh servers; empty for a lock that has none
 */
public record Subject(
    String name, Class<? extends TrialLock> lock, Optional<Supplier<Cluster>> cluster, Url url) {

  /** Turns the URL of a worker's route into the one that its lock is given. */
  @FunctionalInterface
  public interface Url {
    String of(String route, Duration term);
  }
}
