package dev.locktrial.trial.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DistributionIT {
  @Test
  void itRunsATrial() throws Exception {
    Distribution.Ended compare =
        Distribution.run("compare", "--subjects=none,zookeeper", "--faults=none");

    assertThat(compare.status()).as(compare.err()).isZero();
    assertThat(compare.out()).containsPattern("none +unsafe").containsPattern("zookeeper +safe");
  }

  @Test
  void itHasAVersionAndACompletionScriptThatBashReads() throws Exception {
    assertThat(Distribution.run("--version").out()).matches("locktrial \\d+\\.\\d+\\.\\d+\\S*");

    Path script =
        Files.writeString(
            Distribution.home().resolve("completion"), Distribution.run("completion").out());
    assertThat(script).content().contains("doctor", "--subjects", "stock-curator");
    assertThat(new ProcessBuilder("bash", "-n", script.toString()).start().waitFor()).isZero();
  }

  @Test
  void anUnsupportedPlatformOrAMissingServerProgramGetsOneLine() throws Exception {
    try (Distribution.Run run =
        Distribution.start(Map.of("JAVA_OPTS", "-Dos.arch=s390x"), "compare")) {
      assertThat(run.end().err()).hasLineCount(1).contains("x86-64 and ARM64", "s390x");
    }
    assertThat(Distribution.run("compare", "--redis-server=nowhere").err())
        .hasLineCount(1)
        .contains("nowhere is not a program");
  }
}
