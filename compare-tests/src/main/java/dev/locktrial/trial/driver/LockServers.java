package dev.locktrial.trial.driver;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.locktrial.testkit.Cluster;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The lock's servers in one cell, and the empty ones that may replace them. Not thread-safe. */
public final class LockServers implements AutoCloseable {
  private final Supplier<Optional<Cluster>> starter;
  private Optional<Cluster> current;
  private @Nullable Cluster replacement;
  private long replacementStarted;

  /** Starts the first servers. The starter's result is empty for a lock that has no servers. */
  public LockServers(Supplier<Optional<Cluster>> starter) {
    this.starter = starter;
    current = starter.get();
  }

  /** The servers that the workers' routes lead to now. */
  public Optional<Cluster> current() {
    return current;
  }

  /** Starts empty servers, unless some are waiting already. */
  public void startReplacement() {
    if (replacement == null) {
      replacement = starter.get().orElseThrow();
      replacementStarted = System.nanoTime();
    }
  }

  /** Returns once empty servers have been up for the given time. */
  public void awaitReplacement(Duration uptime) throws InterruptedException {
    startReplacement();
    NANOSECONDS.sleep(replacementStarted + uptime.toNanos() - System.nanoTime());
  }

  /** Points every route at the empty servers. The caller must close the old ones. */
  public void replace() {
    current.orElseThrow().moveRoutesTo(Objects.requireNonNull(replacement));
    current = Optional.of(replacement);
    replacement = null;
  }

  @Override
  public void close() {
    try (var _ = replacement) {
      current.ifPresent(Cluster::close);
    }
  }
}
