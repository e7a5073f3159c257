package dev.locktrial.trial.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Guarantees;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.check.HeapSample;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Outage;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.stage.Subject;
import dev.locktrial.trial.stage.Subjects;
import dev.locktrial.trial.worker.LibraryLock;
import dev.locktrial.trial.worker.TrialLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrialTest {
  @TempDir Path folder;

  /** A sound lock, except that it never admits to a loss and hides its tokens. */
  public static final class Liar implements TrialLock {
    private final LibraryLock honest = new LibraryLock();

    @Override
    public void connect(String url, Duration term) {
      honest.connect(url + "?sitOut=2s", term);
    }

    @Override
    public Optional<Held> tryAcquire(String name, Duration wait) {
      return honest.tryAcquire(name, wait).map(AlwaysValid::new);
    }

    @Override
    public Optional<Guarantees> guarantees() {
      return honest.guarantees();
    }

    @Override
    public void close() {
      honest.close();
    }

    private record AlwaysValid(Held held) implements Held {
      @Override
      public void release() throws Exception {
        held.release();
      }

      @Override
      public Optional<Boolean> valid() {
        return Optional.of(true);
      }
    }
  }

  public static final class Unconnectable implements TrialLock {
    @Override
    public void connect(String url, Duration term) {
      throw new IllegalStateException("no licence");
    }

    @Override
    public Optional<Held> tryAcquire(String name, Duration wait) {
      return Optional.empty();
    }
  }

  @Test
  void aLockThatLiesAfterAPauseIsCaughtAndHeldToItsGuarantee() throws Exception {
    Subject liar =
        new Subject("liar", Liar.class, Optional.of(Clusters::redis), (url, term) -> url);

    Judgement judged = run(liar, fault("holder-pause"));

    assertThat(judged.verdict()).as("%s", judged).isEqualTo(Verdict.UNSAFE);
    assertThat(judged.validOverlaps()).isPositive();
    assertThat(judged.brokenGuarantees()).containsExactly("one valid holder at a time");
  }

  @Test
  void aWorkerThatFailsMakesTheCellInconclusiveAndSaysWhy() throws Exception {
    Subject broken =
        new Subject("broken", Unconnectable.class, Optional.empty(), (url, term) -> url);

    Judgement judged = run(broken, fault("none"));

    assertThat(judged.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judged.reason()).contains("no licence");
  }

  @Test
  void aShortSoakRecordsWaitsAndHeaps() throws Exception {
    Judgement judged = run(subject("redlock"), Faults.random(Duration.ofSeconds(1)));

    assertSurvived(judged);
    assertThat(judged.heap()).filteredOn(HeapSample::worker, "w1").hasSizeGreaterThan(1);
  }

  @Tag("long")
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  @ParameterizedTest
  @ValueSource(strings = {"redis", "redlock", "zookeeper", "postgres"})
  void aBackendSurvivesAWholeDeckOfRandomFaults(String name) throws Exception {
    assertSurvived(run(subject(name), Faults.random(Duration.ofMinutes(3))));
  }

  private static void assertSurvived(Judgement judged) {
    assertThat(judged.verdict()).as("%s", judged).isIn(Verdict.SAFE, Verdict.SAFE_WITH_FENCING);
    assertThat(judged.validOverlaps()).isZero();
    assertThat(judged.tokenRegressions()).isZero();
    assertThat(judged.outages())
        .isNotEmpty()
        .extracting(Outage::longestWaitMillis)
        .doesNotContainNull();
  }

  private Judgement run(Subject subject, Fault fault) throws Exception {
    Trial trial =
        new Trial(
            List.of(new Cell(subject, fault)), new ResultsFolder(folder), 1, System.out::println);
    return trial.run(1).cells().get(0).judgement();
  }

  private static Subject subject(String name) {
    return Subjects.ALL.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
  }

  private static Fault fault(String name) {
    return Faults.SCRIPTED.stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
