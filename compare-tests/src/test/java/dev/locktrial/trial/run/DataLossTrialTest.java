package dev.locktrial.trial.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.report.FolderLock;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A replaced and a restored store, with a term that keeps the sit-outs short. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("servers")
class DataLossTrialTest {
  private static final List<String> FAULTS = List.of("server-replaced", "restore");
  private static final List<String> GUARANTEED =
      List.of("redis", "redlock", "zookeeper", "postgres");

  /** Its table must be on the replacement, and nothing then keeps a second holder out. */
  private static final String PEER = "stock-spring-jdbc";

  private Results results;

  @BeforeAll
  void runTheTrial() throws Exception {
    List<Subject> subjects = GUARANTEED.stream().map(TrialTest::subject).toList();
    List<Fault> faults = FAULTS.stream().map(TrialTest::fault).toList();
    Deployment quick = new Deployment(Optional.of(Duration.ofSeconds(3)), 2, false, false, 3);
    // The peer keeps the usual term, so that a busy machine cannot end its hold first.
    List<Cell> cells =
        Stream.of(
                Cell.matrix(
                    List.of(TrialTest.subject(PEER)), faults, TrialKind.MUTEX, Deployment.USUAL),
                Cell.matrix(subjects, faults, TrialKind.MUTEX, quick))
            .flatMap(List::stream)
            .toList();
    // It outlives the test, so that the history of a failing cell can be read.
    Path folder = Path.of("target", getClass().getSimpleName());
    try (FolderLock claim = FolderLock.take(folder)) {
      results =
          new Trial(Catalogue.load(), cells, new ResultsFolder(folder), 1, System.out::println)
              .run(Trial.defaultParallelism());
    }
  }

  @ParameterizedTest
  @FieldSource("GUARANTEED")
  void aGuaranteedBackendKeepsOneValidHolderAndRisingTokens(String backend) {
    TrialTest.assertSurvived(judged(backend, "server-replaced"));
    Judgement restored = judged(backend, "restore");
    if (backend.equals("zookeeper")) {
      // It declares that a restore can give two holders, and promises only the tokens.
      assertThat(restored.verdict())
          .as("%s", restored)
          .isIn(Verdict.SAFE, Verdict.SAFE_WITH_FENCING);
      assertThat(restored.tokenRegressions()).isZero();
    } else {
      TrialTest.assertSurvived(restored);
    }
  }

  @ParameterizedTest
  @FieldSource("FAULTS")
  void aLockThatDoesNotSitOutIsCaught(String fault) {
    Judgement judged = judged(PEER, fault);

    assertThat(judged.verdict()).as("%s", judged).isEqualTo(Verdict.UNSAFE);
    assertThat(judged.validOverlaps()).isPositive();
  }

  private Judgement judged(String subject, String fault) {
    return results.cell(subject, fault).orElseThrow().judgement();
  }
}
