package dev.locktrial.trial.cli;

import dev.locktrial.cli.DurationText;
import dev.locktrial.trial.subject.Deployment;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that make the trial resemble a user's own system. */
final class DeploymentOptions {
  private static final Duration SHORTEST_TERM = Duration.ofSeconds(1);
  private static final Duration LONGEST_TERM = Duration.ofMinutes(10);
  private static final int MOST_WORKERS = 32;
  private static final int MOST_NODES = 15;

  @Option(
      names = "--term",
      paramLabel = "TIME",
      converter = DurationText.class,
      description = "How long a lock outlives a silent holder. Default: 2s to 12s, by fault.")
  @Nullable Duration term;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "How many processes sell. Default: ${DEFAULT-VALUE}.")
  int workers = Deployment.USUAL.workers();

  @Option(
      names = "--synchronous-standby",
      description = "Make PostgreSQL's commits wait for its standby.")
  boolean synchronousStandby;

  @Option(
      names = "--redis-persistence",
      description = "Make Redis write each change to disk before it answers.")
  boolean redisPersistence;

  @Option(
      names = "--redlock-nodes",
      paramLabel = "N",
      description = "How many servers a RedLock has. Default: ${DEFAULT-VALUE}.")
  int redlockNodes = Deployment.USUAL.redlockNodes();

  Deployment deployment(CommandSpec spec) {
    if (term != null && (term.compareTo(SHORTEST_TERM) < 0 || term.compareTo(LONGEST_TERM) > 0)) {
      throw new ParameterException(spec.commandLine(), "--term must be from 1s to 10m");
    }
    Choices.requireRange(spec, "--workers", workers, 2, MOST_WORKERS);
    Choices.requireRange(spec, "--redlock-nodes", redlockNodes, 3, MOST_NODES);
    return new Deployment(
        Optional.ofNullable(term), workers, synchronousStandby, redisPersistence, redlockNodes);
  }
}
