package dev.locktrial.trial.report.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.history.History;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Cells;
import dev.locktrial.trial.report.result.Results;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextReportTest {
  private static final String FAULTS =
      "none holder-crash holder-pause holder-partition slow-holder delayed-write reply-lost failover server-restart lagging-failover split-brain clock-jump";

  @Test
  void aSmallMatrixHasWholeWords() {
    assertThat(TextReport.of(Cells.run(Cells.of("mine", "holder-pause", Episodes.PAUSE))))
        .contains("subject  holder-pause\nmine     safe-with-fencing\n");
  }

  @Test
  void aFullMatrixFitsATerminalAndStillTellsEveryFinding() {
    List<CellResult> cells = new ArrayList<>();
    for (int subject = 10; subject < 29; subject++) {
      for (String fault : FAULTS.split(" ", -1)) {
        History history =
            Cells.setUp(Episodes.PAUSE, fault.equals("clock-jump") ? "Emulated" : "Real", "2 s");
        cells.add(Cells.of("a-twenty-letter-" + subject + "th", fault, history));
      }
    }

    String text = TextReport.of(new Results(7L, cells));

    assertThat(text.lines()).allMatch(line -> line.length() <= 120);
    assertThat(text.lines().filter(line -> line.contains(" / "))).hasSameSizeAs(cells);
    assertThat(text)
        .containsPattern("a-twenty-letter-28th( +fenced){12}\n")
        .contains("(safe-with-fencing)", "clock-jump*  Emulated");
  }
}
