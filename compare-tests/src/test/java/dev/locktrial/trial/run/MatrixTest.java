package dev.locktrial.trial.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.report.FolderClaim;
import dev.locktrial.trial.report.Results;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.stage.Subjects;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every cell once, several at a time, and holds each to its expected verdict. */
class MatrixTest {
  private static final String EXPECTED =
      """
      subject            none    holder-crash  holder-pause       holder-partition   failover
      none               unsafe  unsafe        unsafe             not-applicable     not-applicable
      redis              safe    safe          safe-with-fencing  safe-with-fencing  safe
      redisson           safe    safe          safe-with-fencing  safe-with-fencing  safe
      redlock            safe    safe          safe-with-fencing  safe-with-fencing  safe
      zookeeper          safe    safe          safe-with-fencing  safe-with-fencing  safe
      postgres           safe    safe          safe-with-fencing  safe-with-fencing  safe
      postgres-advisory  safe    safe          safe-with-fencing  safe-with-fencing  safe-with-fencing
      """;

  /** Outlives the test, so that the history of a failing cell can be read. */
  private static final Path FOLDER = Path.of("target", "matrix");

  private static Results results;

  @BeforeAll
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  static void runTheTrial() throws Exception {
    try (FolderClaim claim = FolderClaim.take(FOLDER)) {
      List<Cell> cells = Cell.matrix(Subjects.ALL, Faults.SCRIPTED);
      results =
          new Trial(cells, new ResultsFolder(FOLDER), 1, System.out::println)
              .run(Trial.defaultLanes());
    }
  }

  static Stream<Arguments> cells() {
    List<String[]> rows = EXPECTED.lines().map(line -> line.split(" +")).toList();
    String[] faults = rows.get(0);
    return rows.stream()
        .skip(1)
        .flatMap(
            row ->
                IntStream.range(1, row.length)
                    .mapToObj(i -> Arguments.of(row[0], faults[i], row[i])));
  }

  @Test
  void everyCellHasAnExpectedVerdict() {
    assertThat(results.cells()).hasSize((int) cells().count());
  }

  @ParameterizedTest(name = "{0} under {1} is {2}")
  @MethodSource("cells")
  void eachCellReachesItsVerdict(String subject, String fault, String verdict) {
    Judgement judged = results.cell(subject, fault).orElseThrow().judgement();

    assertThat(judged.verdict().label()).as("%s", judged).isEqualTo(verdict);
    assertThat(judged.brokenGuarantees()).isEmpty();
    if (verdict.equals("unsafe") || verdict.equals("safe-with-fencing")) {
      assertThat(judged.overlaps()).isPositive();
      assertThat(judged.oversold()).isPositive();
    }
    if (verdict.equals("safe-with-fencing")) {
      assertThat(judged.oversoldFenced()).isZero();
      assertThat(judged.refused()).isPositive();
    }
  }
}
