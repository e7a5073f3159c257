package dev.locktrial.trial.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.trial.report.FolderLock;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("servers")
class CompareTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --subjects redis,reddis        | Unknown subject 'reddis'; the subjects are none, redis,
          --subjects ,                   | the subjects are none, redis,
          --faults pause                 | Unknown fault 'pause'; the faults are none, holder-crash,
          --subject redis                | the options are --classpath, --duration, --faults,
          --faults random --duration 10  | is not a duration such as
          --duration 10m                 | applies only to --faults random
          --kind fare                    | Unknown kind 'fare'; the kinds are mutex, fair,
          --kind latch --faults failover | takes only the faults
          --term 10ms                    | from 1s to 10m
          --workers 1                    | from 2 to
          --redlock-nodes 2              | from 3 to
          --subjects com.acme.Missing    | There is no class com.acme.Missing; name its jar
          --subjects java.lang.String    | does not implement
          --classpath no-such.jar        | no-such.jar, which does not exist
          --classpath .                  | needs the name of your lock
          --parallel 0                   | at least 1
          --seed x                       | --seed
          """)
  void badUsageGetsOneLineAndWritesNothing(String args, String message) {
    Path out = folder.resolve("out");

    Invocation compare =
        Invocation.of(
            Stream.concat(Stream.of("compare", "--out", out), Stream.of(args.split(" ")))
                .toArray());

    assertThat(compare.status()).isEqualTo(2);
    assertThat(compare.err()).hasLineCount(1).contains(message);
    assertThat(out).doesNotExist();
  }

  @Test
  void aMissingOrMistypedCommandGetsTheListOfCommands() {
    for (Invocation wrong : List.of(Invocation.of(), Invocation.of("compair"))) {
      assertThat(wrong.status()).isEqualTo(2);
      assertThat(wrong.err()).hasLineCount(1).contains("the commands are compare, check");
    }
  }

  @Test
  void someoneElsesFolderOrFileIsNeverOverwritten() throws IOException {
    Path theirs = Files.writeString(folder.resolve("results.json"), "{\"format\": 1}");

    for (Path out : List.of(folder, theirs)) {
      Invocation compare = Invocation.of("compare", "--out", out);

      assertThat(compare.status()).isEqualTo(2);
      assertThat(compare.err()).hasLineCount(1).contains("not made by locktrial");
    }
    assertThat(folder.toFile().list()).containsExactly("results.json");
    assertThat(theirs).hasContent("{\"format\": 1}");
  }

  @Test
  void aFolderThatCannotBeMadeIsBadUsage() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    Invocation compare = Invocation.of("compare", "--out", file.resolve("out"));

    assertThat(compare.status()).isEqualTo(2);
    assertThat(compare.err()).hasLineCount(1).contains("cannot be written");
  }

  @Test
  void aFolderThatAnotherRunIsUsingIsRefused() throws Exception {
    try (FolderLock other = FolderLock.take(folder)) {
      Invocation compare = Invocation.of("compare", "--out", folder);

      assertThat(compare.status()).isEqualTo(2);
      assertThat(compare.err()).contains("in use by another run");
    }
  }

  @Test
  void aRunReplacesOurEarlierOneAndCheckAgreesWithIt() throws Exception {
    FolderLock.take(folder).close();
    Path earlier = Files.createDirectories(folder.resolve("cells/redis/none"));
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");

    Invocation compare =
        Invocation.of(
            "compare", "--subjects", "none", "--faults", "none,failover", "--out", folder);

    assertThat(compare.status()).isZero();
    assertThat(compare.err()).contains("[2/2]");
    assertThat(compare.out())
        .containsPattern("none +unsafe +not-applicable")
        .contains("oversold by");
    assertThat(earlier).doesNotExist();
    assertThat(notes).hasContent("mine");
    assertThat(Invocation.of("check", folder).out()).isEqualTo(compare.out());
  }

  @Test
  void aSignalKeepsTheFinishedCellsAndLeavesNothingBehind() throws IOException {
    Path temp = Files.createDirectory(folder.resolve("temp"));
    Path out = folder.resolve("out");
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temp,
                "-cp",
                System.getProperty("java.class.path"),
                Locktrial.class.getName(),
                "compare",
                "--subjects=none",
                "--faults=none,random",
                "--parallel=1",
                "--out=" + out)
            .redirectErrorStream(true);

    try (ChildProcess trial = ChildProcess.start(command);
        BufferedReader said = new BufferedReader(new InputStreamReader(trial.stdout(), UTF_8))) {
      assertThat(said.lines().anyMatch(line -> line.startsWith("none / random:"))).isTrue();
      ProcessHandle handle = ProcessHandle.of(trial.pid()).orElseThrow();
      List<ProcessHandle> children = handle.descendants().toList();
      handle.destroy();
      trial.onExit().join();

      assertThat(children).hasSizeGreaterThan(3);
      // A process that has ended has no command, even while it waits to be collected.
      Awaitility.await()
          .until(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
    }
    assertThat(temp).isEmptyDirectory();
    assertThat(out.resolve("cells/none/random")).doesNotExist();
    assertThat(Invocation.of("check", out).out()).containsPattern("none +unsafe\n");
  }
}
