package dev.locktrial.trial.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Guarantees;
import dev.locktrial.trial.check.HeapSample;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Outage;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.trial.subject.TrialLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class TrialTest {
  @TempDir Path folder;

  /** A sound lock, except that it never admits to a loss and hides its tokens. */
  public static final class Liar implements TrialLock {
    private TrialLock honest;

    @Override
    public Servers servers() {
      return Servers.REDIS;
    }

    @Override
    public void connect(String url, Duration term) throws Exception {
      honest = Catalogue.load().open("redis", url, term);
    }

    @Override
    public void tryWithLock(String name, Duration wait, Consumer<Held> work) throws Exception {
      honest.tryWithLock(name, wait, held -> work.accept(new Answer(Optional.of(true))));
    }

    @Override
    public Optional<Guarantees> guarantees() {
      return honest.guarantees();
    }

    @Override
    public void close() throws Exception {
      honest.close();
    }

    private record Answer(Optional<Boolean> valid) implements Held {}
  }

  public static final class Unconnectable implements TrialLock {
    @Override
    public Servers servers() {
      return Servers.NONE;
    }

    @Override
    public void connect(String url, Duration term) {
      throw new IllegalStateException("no licence");
    }

    @Override
    public void tryWithLock(String name, Duration wait, Consumer<Held> work) {}
  }

  @Test
  void aLockThatLiesAfterAPauseIsCaughtAndHeldToItsGuarantee() throws Exception {
    Subject liar = Catalogue.load().subject(Liar.class.getName());

    Judgement judged = run(liar, fault("holder-pause"));

    assertThat(judged.verdict()).as("%s", judged).isEqualTo(Verdict.UNSAFE);
    assertThat(judged.validOverlaps()).isPositive();
    assertThat(judged.brokenGuarantees()).containsExactly("one valid holder at a time");
  }

  @Test
  void aWorkerThatFailsMakesTheCellInconclusiveAndSaysWhy() throws Exception {
    Subject broken = Catalogue.load().subject(Unconnectable.class.getName());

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

  static void assertSurvived(Judgement judged) {
    assertThat(judged.verdict()).as("%s", judged).isIn(Verdict.SAFE, Verdict.SAFE_WITH_FENCING);
    assertThat(judged.validOverlaps()).isZero();
    assertThat(judged.tokenRegressions()).isZero();
    assertThat(judged.outages())
        .isNotEmpty()
        .extracting(Outage::longestWaitMillis)
        .doesNotContainNull();
  }

  private Judgement run(Subject subject, Fault fault) throws Exception {
    return run(subject, fault, folder);
  }

  static Judgement run(Subject subject, Fault fault, Path folder) throws Exception {
    Trial trial =
        new Trial(
            Catalogue.load(),
            List.of(new Cell(subject, fault, TrialKind.MUTEX, Deployment.USUAL)),
            new ResultsFolder(folder),
            1,
            System.out::println);
    return trial.run(1).cells().get(0).judgement();
  }

  static Subject subject(String name) {
    return Catalogue.load().subject(name);
  }

  static Fault fault(String name) {
    return Faults.SCRIPTED.stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
