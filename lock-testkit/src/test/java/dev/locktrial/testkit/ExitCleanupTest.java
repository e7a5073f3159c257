package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.locktrial.testkit.postgres.PostgresServer;
import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.process.ExitCleanup;
import dev.locktrial.testkit.process.Platform;
import dev.locktrial.testkit.process.ProcessState;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class ExitCleanupTest {
  @TempDir Path temp;

  /** Starts servers, pauses them, and closes nothing. */
  static final class Careless {
    public static void main(String[] args) throws IOException {
      Clusters.redis().primary().pause();
      if (args[0].equals("with-postgres")) {
        PostgresServer postgres = (PostgresServer) Clusters.postgres().primary();
        postgres.pause();
        System.out.print(Files.readAllLines(postgres.data.resolve("postmaster.pid")).get(6));
      }
      System.out.println();
      System.in.read();
    }
  }

  @Test
  void aKilledJvmLeavesNoProcessFileOrSharedMemory() throws IOException {
    try (ChildProcess jvm = startCareless("with-postgres")) {
      String keyAndId = readLine(jvm).strip();
      String segment = " " + keyAndId.substring(keyAndId.lastIndexOf(' ') + 1) + " ";
      List<ProcessHandle> children = handle(jvm).descendants().toList();
      assertThat(children).hasSizeGreaterThan(5);
      assertThat(sharedMemory()).contains(segment);

      // As when a process group is killed: the stopped backends, in groups of their own, are
      // missed.
      ProcessHandle postmaster =
          handle(jvm)
              .children()
              .filter(child -> child.children().findAny().isPresent())
              .findFirst()
              .orElseThrow();
      postmaster.destroyForcibly();
      handle(jvm).destroyForcibly();

      await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> assertNothingLeft(children));
      assertThat(sharedMemory()).doesNotContain(segment);
    }
  }

  /** SIGTERM shuts a JVM down as Ctrl-C does, and is not ignored in a background job. */
  @Test
  void aJvmThatIsAskedToEndHasCleanedUpWhenItExits() throws IOException {
    try (ChildProcess jvm = startCareless("redis-only")) {
      readLine(jvm);
      List<ProcessHandle> children = handle(jvm).descendants().toList();
      assertThat(children).hasSize(2);

      children.forEach(ProcessHandle::destroy);
      handle(jvm).destroy();
      jvm.onExit().join();

      assertNothingLeft(children);
    }
  }

  @Test
  void aForgottenProcessIsSpared() throws Exception {
    try (ChildProcess spared = ChildProcess.start(List.of("cat"));
        ChildProcess watched = ChildProcess.start(List.of("cat"))) {
      String scratch = Files.createDirectory(temp.resolve("scratch")).toString();
      String orders =
          "watch %s\nwatch %s\nforget %s\n".formatted(spared.pid(), watched.pid(), spared.pid());

      ChildProcess.run(
          List.of("sh", "-c", ExitCleanup.SCRIPT, "reaper", scratch),
          new ByteArrayInputStream(orders.getBytes(UTF_8)));

      assertThat(watched.onExit().get()).isEqualTo(128 + 9);
      assertThat(ProcessState.of(handle(spared))).isEqualTo(ProcessState.RUNNING);
    }
  }

  private ChildProcess startCareless(String servers) throws IOException {
    Directories.allowTraversal(temp);
    return ChildProcess.start(
        List.of(
            Platform.jdkTool("java"),
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=" + temp,
            "-cp",
            System.getProperty("java.class.path"),
            Careless.class.getName(),
            servers));
  }

  private void assertNothingLeft(List<ProcessHandle> children) throws IOException {
    for (ProcessHandle child : children) {
      assertThat(ProcessState.of(child)).isEqualTo(ProcessState.ENDED);
    }
    assertThat(temp).isEmptyDirectory();
  }

  private static ProcessHandle handle(ChildProcess child) {
    return ProcessHandle.of(child.pid()).orElseThrow();
  }

  private static String readLine(ChildProcess child) throws IOException {
    return new BufferedReader(new InputStreamReader(child.stdout(), UTF_8)).readLine();
  }

  private static String sharedMemory() throws IOException {
    try (ChildProcess ipcs = ChildProcess.start(List.of("ipcs", "-m"))) {
      return new String(ipcs.stdout().readAllBytes(), UTF_8);
    }
  }
}
