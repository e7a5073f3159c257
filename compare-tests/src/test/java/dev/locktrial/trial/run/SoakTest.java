package dev.locktrial.trial.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.check.HeapSample;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.report.FolderLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The four safe backends through ten minutes of random faults, side by side. */
@Tag("long")
@Tag("servers")
class SoakTest {
  private static final Duration LENGTH = Duration.ofMinutes(10);

  /** Time for a client to notice a change and ask again, on a busy machine. */
  private static final long SLACK_MILLIS = 1500;

  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  @Execution(ExecutionMode.CONCURRENT)
  @ParameterizedTest
  @ValueSource(strings = {"redis", "redlock", "zookeeper", "postgres"})
  void noTwoValidHoldersNoFallingTokenNoLeakAndNoLongOutage(String backend) throws Exception {
    Fault soak = Faults.random(LENGTH);
    Path folder = Path.of("target", "soak-" + backend);
    Judgement judged;
    try (FolderLock claim = FolderLock.take(folder)) {
      judged = TrialTest.run(TrialTest.subject(backend), soak, folder);
    }

    TrialTest.assertSurvived(judged);
    assertThat(judged.holds()).isGreaterThanOrEqualTo(100_000);
    assertThat(judged.oversoldFenced()).isZero();
    List<Long> heaps =
        judged.heap().stream()
            .filter(heap -> heap.worker().equals("w1"))
            .map(HeapSample::bytes)
            .toList();
    // By a quarter of the way, every kind of fault has loaded its classes.
    assertThat(heaps.get(heaps.size() - 1)).isLessThan(heaps.get(heaps.size() / 4) + 1_000_000);
    assertThat(judged.outages())
        .allSatisfy(outage -> {
          long faultMillis =
              Math.max(
                  outage.strikeMillis(), Objects.requireNonNullElse(outage.lastedMillis(), 0L));
          assertThat(outage.longestWaitMillis())
              .isLessThan(faultMillis + soak.term().toMillis() + SLACK_MILLIS);
        });
  }
}
