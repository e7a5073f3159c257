package dev.locktrial.trial.report.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Cells;
import dev.locktrial.trial.report.timeline.Story;
import dev.locktrial.trial.report.view.ReportPage;
import org.junit.jupiter.api.Test;

class MarkdownReportTest {
  private final CellResult jumped =
      Cells.of(
          "one",
          "clock-jump",
          Cells.setUp(Episodes.PAUSE, "Emulated by moving expiry", "12 s", "--workers", "5"));
  private final String summary =
      MarkdownReport.of(
          ReportPage.of(
              Cells.run(
                  Cells.of("one", "none", Cells.setUp(Episodes.CALM, "Nothing", "2 s")),
                  jumped,
                  Cells.of("two", "clock-jump", Episodes.FORGOTTEN_GRANT)),
              null));

  @Test
  void theMatrixHasAWordForEachCellAndALegend() {
    assertThat(summary)
        .contains(
            """

            | Lock | none | clock-jump (emulated) |
            |---|---|---|
            | one | safe | fenced |
            | two | not run | **UNSAFE** |

            - safe: no overlap and no oversell
            """);
  }

  @Test
  void eachFindingHasItsStoryAndItsCommand() {
    assertThat(summary)
        .contains(
            Story.of(jumped)
                + """


                ```sh
                locktrial compare --workers 5 --subjects one --faults clock-jump --seed 7 --out locktrial-again
                ```
                """)
        .contains("--subjects two")
        .doesNotContain("--faults none");
  }

  @Test
  void aSettingThatDiffersSaysWhereEachValueHolds() {
    assertThat(summary)
        .contains("| Seed | 7 |", "| Redis | 7.2 |", "| term | 2 s (none); 12 s (clock-jump) |");
  }
}
