package dev.locktrial.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.process.ProcessState;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class ChildProcessTest {
  @Test
  void aPausedProcessAnswersOnlyWhenResumed() throws IOException {
    try (ChildProcess cat = ChildProcess.start(List.of("cat"))) {
      cat.pause();
      cat.stdin().write('x');
      cat.stdin().flush();
      assertThat(ProcessState.of(ProcessHandle.of(cat.pid()).orElseThrow()))
          .isEqualTo(ProcessState.STOPPED);
      assertThat(cat.stdout().available()).isZero();

      cat.resume();

      assertThat(cat.stdout().read()).isEqualTo('x');
    }
  }

  @Test
  void killingEndsDescendantsAndKeepsTheOutputEvenOnAnInterruptedThread() throws IOException {
    try (ChildProcess shell =
        ChildProcess.start(List.of("sh", "-c", "sleep 60 >/dev/null & printf ab; wait"))) {
      assertThat(shell.stdout().read()).isEqualTo('a');
      ProcessHandle sleep =
          ProcessHandle.of(shell.pid()).orElseThrow().children().findFirst().orElseThrow();

      Thread.currentThread().interrupt();
      shell.kill();

      assertThat(Thread.interrupted()).isTrue();
      assertThat(shell.onExit().join()).isEqualTo(128 + 9);
      assertThat(ProcessState.of(sleep)).isEqualTo(ProcessState.ENDED);
      assertThat(shell.stdout().readAllBytes()).containsExactly('b');
    }
  }
}
