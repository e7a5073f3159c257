package dev.locktrial.trial.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.contender.Role;
import dev.locktrial.trial.contender.Workload;
import dev.locktrial.trial.subject.TrialKind;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class TimedRunTest {
  private static final Workload CONTENDED = new Workload("test", 2, 4, 1, true);

  @Test
  void aLockThatExcludesNobodyLosesUpdatesAndSoHasNoThroughput() throws Exception {
    TimedRun.Sample sample = run(new Client(name -> () -> {}, () -> {}));
    assertThat(sample.lostUpdates()).isPositive();
    Score.Figures figures = Score.Figures.of(List.of(sample), null, sample.lostUpdates());
    Score score = new Score("test", "redis", "broken", Role.PEER, figures, null);
    BenchResults results = new BenchResults(1, "", List.of(CONTENDED), List.of(score));
    assertThat(results.fails()).isTrue();
    assertThat(results.bestPeerOf(score)).isEmpty();
  }

  @Test
  void aRealLockLosesNone() throws Exception {
    Lock lock = new ReentrantLock();
    TimedRun.Sample sample = run(Client.ofLocks(name -> lock, () -> {}));
    assertThat(sample.allCycles()).isPositive();
    assertThat(sample.lostUpdates()).isZero();
  }

  @Test
  void aSemaphoreIsCaughtOnlyIfItAdmitsTooMany() throws Exception {
    assertThat(run(permits(TrialKind.PERMITS), TrialKind.SEMAPHORE).lostUpdates()).isZero();
    assertThat(run(permits(TrialKind.PERMITS + 2), TrialKind.SEMAPHORE).lostUpdates()).isPositive();
  }

  private static Client permits(int count) {
    Semaphore semaphore = new Semaphore(count);
    return new Client(
        name -> {
          semaphore.acquire();
          return semaphore::release;
        },
        () -> {});
  }

  @Test
  void fairnessFallsToOneOverNWhenOneClientHasEverything() {
    assertThat(fairness(5L, 5L, 5L, 5L)).isCloseTo(1, within(1e-9));
    assertThat(fairness(20L, 0L, 0L, 0L)).isCloseTo(0.25, within(1e-9));
  }

  private static double fairness(Long... cycles) {
    return new TimedRun.Sample(0, List.of(cycles), 0, 0, new Histogram(2)).fairness();
  }

  private static TimedRun.Sample run(Client client) throws Exception {
    return run(client, TrialKind.MUTEX);
  }

  private static TimedRun.Sample run(Client client, TrialKind kind) throws Exception {
    try (Cluster redis = Clusters.redis();
        Counter counter = new Counter.OnRedis(redis.primary().address())) {
      return new TimedRun(CONTENDED, kind, "test", counter)
          .run(Collections.nCopies(2, client), Duration.ZERO, Duration.ofMillis(500));
    }
  }
}
