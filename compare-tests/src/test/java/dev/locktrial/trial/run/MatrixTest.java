package dev.locktrial.trial.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.support.Resources;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.report.FolderLock;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.TrialKind;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs most cells of a plain {@code compare}, and holds each to its verdict in verdicts.txt. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("servers")
class MatrixTest {
  private static final Map<String, String> SHORT_FORMS =
      Map.of("fenced", "safe-with-fencing", "-", "not-applicable");

  /** Of the slow cells, those that show most. {@link FullMatrixTest} has the rest. */
  private static final Set<String> EXTRAS =
      Set.of(
          "redis / lagging-failover",
          "stock-redisson / lagging-failover",
          "stock-curator / holder-pause");

  Results results;

  List<Cell> matrix() {
    return Cell.matrix(Catalogue.load().usual(), Faults.USUAL, TrialKind.MUTEX, Deployment.USUAL)
        .stream()
        .filter(cell ->
            EXTRAS.contains(cell.name()) || !cell.name().matches("stock-.*|.*lagging-failover"))
        .toList();
  }

  @BeforeAll
  @Timeout(value = 25, unit = TimeUnit.MINUTES)
  void runTheTrial() throws Exception {
    // It outlives the test, so that the history of a failing cell can be read.
    Path folder = Path.of("target", getClass().getSimpleName());
    try (FolderLock claim = FolderLock.take(folder)) {
      results =
          new Trial(Catalogue.load(), matrix(), new ResultsFolder(folder), 1, System.out::println)
              .run(Trial.defaultParallelism());
    }
  }

  Stream<Arguments> cells() {
    List<List<String>> rows =
        Resources.text(MatrixTest.class, "verdicts.txt")
            .lines()
            .map(line -> List.of(line.split(" +")))
            .toList();
    Map<String, List<String>> bySubject = new HashMap<>();
    rows.forEach(row -> bySubject.put(row.get(0), row));
    return matrix().stream()
        .map(cell -> {
          String subject = cell.subject().name();
          String fault = cell.fault().name();
          String verdict = bySubject.get(subject).get(rows.get(0).indexOf(fault));
          return Arguments.of(subject, fault, SHORT_FORMS.getOrDefault(verdict, verdict));
        });
  }

  @ParameterizedTest(name = "{0} under {1} is {2}")
  @MethodSource("cells")
  void eachCellReachesItsVerdict(String subject, String fault, String verdict) {
    Judgement judged = judged(subject, fault);

    assertThat(judged.verdict().label()).as("%s", judged).isEqualTo(verdict);
    assertThat(judged.brokenGuarantees()).isEmpty();
    if (verdict.equals("safe-with-fencing")) {
      assertThat(judged.oversold()).isPositive();
      assertThat(judged.oversoldFenced()).isZero();
    }
  }

  @Test
  void withNoLockTheShopOversells() {
    assertThat(judged("none", "none").oversold()).isPositive();
  }

  @Test
  void aPausedHolderIsRefusedByTheFenceAndOnlyCuratorTellsItThatItStillHolds() {
    Judgement ours = judged("zookeeper", "holder-pause");

    assertThat(ours.overlaps()).isPositive();
    assertThat(ours.refused()).isPositive();
    assertThat(ours.validOverlaps()).isZero();
    assertThat(judged("stock-curator", "holder-pause").validOverlaps()).isPositive();
  }

  Judgement judged(String subject, String fault) {
    return results.cell(subject, fault).orElseThrow().judgement();
  }
}
