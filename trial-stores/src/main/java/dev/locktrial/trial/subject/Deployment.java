package dev.locktrial.trial.subject;

import dev.locktrial.testkit.ServerOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The choices by which users make the trial resemble their own system.
 *
 * @param term empty to use each fault's own term
 */
public record Deployment(
    Optional<Duration> term,
    int workers,
    boolean synchronousStandby,
    boolean redisPersistence,
    int redlockNodes) {
  public static final Deployment USUAL = new Deployment(Optional.empty(), 3, false, false, 5);

  /** The choices that the test kit acts on. A store ignores those that it does not have. */
  public ServerOptions serverOptions() {
    ServerOptions options = ServerOptions.defaults();
    options = synchronousStandby ? options.withSynchronousStandby() : options;
    return redisPersistence ? options.withPersistence() : options;
  }

  /** The options of {@code compare} that make these choices. */
  public List<String> arguments() {
    List<String> words = new ArrayList<>();
    term.ifPresent(length -> words.addAll(List.of("--term", length.toMillis() + "ms")));
    if (workers != USUAL.workers) {
      words.addAll(List.of("--workers", Integer.toString(workers)));
    }
    if (synchronousStandby) {
      words.add("--synchronous-standby");
    }
    if (redisPersistence) {
      words.add("--redis-persistence");
    }
    if (redlockNodes != USUAL.redlockNodes) {
      words.addAll(List.of("--redlock-nodes", Integer.toString(redlockNodes)));
    }
    return words;
  }
}
