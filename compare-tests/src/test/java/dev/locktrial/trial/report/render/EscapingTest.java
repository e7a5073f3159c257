package dev.locktrial.trial.report.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.Histories;
import dev.locktrial.trial.history.History;
import dev.locktrial.trial.history.JsonLines;
import dev.locktrial.trial.report.result.Cells;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.report.view.ReportPage;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class EscapingTest {
  private static final String ODD = "<x y=\"'>|*z*[a](b)`\n# \u001b[2J&";

  private final Results results =
      Cells.run(
          Cells.of(ODD, ODD, Cells.setUp(Episodes.PAUSE, ODD + " emulated", ODD, ODD)),
          Cells.of(ODD, "worker", withWorker("<x>")),
          Cells.of(ODD, "error", new History(List.of(new Event.Aborted(1, Event.TRIAL, ODD)))));

  @Test
  void nothingFromARunBecomesHtml() {
    assertThat(new HtmlReport().of(ReportPage.of(results, null)))
        .contains("&lt;x y", "&lt;x&gt; takes the lock")
        .doesNotContain("<x", "\"'");
  }

  @Test
  void nothingFromARunBecomesMarkdown() {
    String summary = MarkdownReport.of(ReportPage.of(results, null));

    assertThat(summary.replaceAll("(?m)^locktrial compare .*$", ""))
        .contains("| &lt;x y=\"'&gt;\\|\\*z\\*\\[a\\](b)\\` \\#  \\[2J&amp; |")
        .doesNotContain("<x", "*z*", "[a]", "\n# ");
  }

  @Test
  void nothingFromARunCommandsTheTerminal() {
    assertThat(TextReport.of(results)).doesNotContain("\u001b", "\n# ");
  }

  private static History withWorker(String name) {
    return Histories.of(
        Episodes.PAUSE.events().stream()
            .map(JsonLines.EVENTS::format)
            .collect(Collectors.joining())
            .replace("\"A\"", '"' + name + '"'));
  }
}
