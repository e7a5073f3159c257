package dev.locktrial.trial.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.Histories;
import dev.locktrial.trial.history.History;
import dev.locktrial.trial.history.JsonLines;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EscapingTest {
  private static final String ODD = "<x y=\"'>|*z*[a](b)`\n# \u001b[2J&";

  private final Results results =
      Cells.run(
          Cells.of(ODD, ODD, Cells.setUp(Episodes.PAUSE, ODD + " emulated", ODD, ODD)),
          Cells.of(ODD, "worker", withWorker("<x>")),
          Cells.of(ODD, "error", new History(List.of(new Event.Aborted(1, Event.TRIAL, ODD)))));

  @Test
  void nothingFromARunBecomesHtml() {
    assertThat(new HtmlReport().of(Page.of(results, null)))
        .contains("&lt;x y", "&lt;x&gt; takes the lock")
        .doesNotContain("<x", "\"'");
  }

  @Test
  void nothingFromARunBecomesMarkdown() {
    String summary = MarkdownReport.of(Page.of(results, null));

    assertThat(summary.replaceAll("(?m)^locktrial compare .*$", ""))
        .contains("| &lt;x y=\"'&gt;\\|\\*z\\*\\[a\\](b)\\` \\#  \\[2J&amp; |")
        .doesNotContain("<x", "*z*", "[a]", "\n# ");
  }

  @Test
  void nothingFromARunCommandsTheTerminal() {
    assertThat(TextReport.of(results)).doesNotContain("\u001b", "\n# ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"com.acme.Locks$Mine", "it's mine; echo no", "$(echo no) `echo no` \\ *"})
  void theShellReadsANameAsItIs(String name) throws Exception {
    String command = Reproduction.of(Cells.of(name, "none", Episodes.CALM), null);

    Process shell = new ProcessBuilder("sh", "-c", "printf '%s\\n' " + command).start();

    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8).lines())
        .containsExactly(
            "locktrial",
            "compare",
            "--subjects",
            name,
            "--faults",
            "none",
            "--out",
            "locktrial-again");
  }

  @Test
  void differentNamesNeverShareAnAnchor() {
    assertThat(List.of("a b", "a_b", "a_20b", "a/b", "aéb", "aèb"))
        .extracting(name -> CellView.id(Cells.of(name, "none", Episodes.CALM)))
        .doesNotHaveDuplicates();
  }

  private static History withWorker(String name) {
    return Histories.of(
        Episodes.PAUSE.events().stream()
            .map(JsonLines.EVENTS::format)
            .collect(Collectors.joining())
            .replace("\"A\"", '"' + name + '"'));
  }
}
