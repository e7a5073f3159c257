package dev.locktrial.trial.report.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.report.result.Cells;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CellViewTest {
  @ParameterizedTest
  @ValueSource(strings = {"com.acme.Locks$Mine", "it's mine; echo no", "$(echo no) `echo no` \\ *"})
  void theShellReadsANameAsItIs(String name) throws Exception {
    String command = RerunCommand.of(Cells.of(name, "none", Episodes.CALM), null);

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
}
