package com.acme;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.trial.cli.Locktrial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@code locktrial} command with this project on its class path. */
@Tag("servers")
class LeaseServerTest {
  @TempDir Path out;

  @Test
  void aPartitionOrARestartAdmitsASecondHolderAndOnlyTheFenceStopsTheFirst() throws IOException {
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Locktrial.class.getName(),
            "compare",
            "--subjects=acme-lease",
            "--faults=none,holder-partition,server-restart",
            "--workers=2",
            "--out=" + out);

    try (ChildProcess trial = ChildProcess.start(command)) {
      String printed = new String(trial.stdout().readAllBytes(), UTF_8);

      assertThat(trial.onExit().join()).as(printed).isZero();
      assertThat(printed).containsPattern("acme-lease +safe +safe-with-fencing +safe-with-fencing");
    }
  }
}
