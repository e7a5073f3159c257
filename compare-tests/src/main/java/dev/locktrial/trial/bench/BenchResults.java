package dev.locktrial.trial.bench;

import dev.locktrial.trial.contender.Role;
import dev.locktrial.trial.contender.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The content of {@code bench.json}.
 *
 * @param method the machine and the settings, in a sentence
 */
public record BenchResults(
    int format, String method, List<Workload> workloads, List<Score> scores) {
  public static final int FORMAT = 1;

  /** The fastest other library on the score's store and workload. */
  public Optional<Score> bestPeerOf(Score score) {
    return scores.stream()
        .filter(other -> other.role() == Role.PEER && other.validThroughput() > 0)
        .filter(other -> other.store().equals(score.store()))
        .filter(other -> other.workload().equals(score.workload()))
        .max(Comparator.comparingDouble(Score::validThroughput));
  }

  /** Whether a lock lost an update, or one of Locktrial's could not be timed. */
  public boolean fails() {
    return scores.stream()
        .anyMatch(score ->
            score.figures() == null
                ? score.role() == Role.OURS
                : score.figures().lostUpdates() > 0);
  }
}
