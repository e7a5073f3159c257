package dev.locktrial.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.ParseResult;

class ExecArgumentsTest {
  @ParameterizedTest
  @CsvSource({
    "job df -h ., job, df -h .",
    "job ls --help, job, ls --help",
    "job java --version, job, java --version",
    "job echo a --wait 5m b, job, echo a --wait 5m b",
    "job curl --url=http://shop -s, job, curl --url=http://shop -s",
    "job git log -- file, job, git log -- file",
    "job cat @pom.xml, job, cat @pom.xml",
    "job compare a b, job, compare a b",
    "job -- df -h -- . --, job, df -h -- . --",
    "job -- -- a, job, -- a",
    "job -- --help, job, --help",
    "-- -job -- df -h, -job, df -h",
    "-- -job df -h, -job, df -h"
  })
  void everythingAfterTheNameBelongsToTheCommand(String arguments, String name, String command) {
    ParseResult parsed =
        new Main().commandLine().parseArgs(("exec --wait 1s " + arguments).split(" ")).subcommand();
    Exec exec = (Exec) parsed.commandSpec().userObject();

    assertThat(exec.name).isEqualTo(name);
    assertThat(exec.command).containsExactly(command.split(" "));
    assertThat(exec.wait).isEqualTo(Duration.ofSeconds(1));
    assertThat(parsed.isUsageHelpRequested()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "job, COMMAND",
    "job --, COMMAND",
    "job -h, before NAME",
    "job --wait 5m -- true, before NAME",
    "job --url=redis://:secret@cache -- true, before NAME"
  })
  void aMissingCommandOrAnOptionInItsPlaceIsBadUsage(String arguments, String cause) {
    Invocation exec = Invocation.of((Object[]) ("exec " + arguments).split(" "));

    assertThat(exec.status()).isEqualTo(2);
    assertThat(exec.err()).hasLineCount(1).contains(cause).doesNotContain("secret");
  }
}
