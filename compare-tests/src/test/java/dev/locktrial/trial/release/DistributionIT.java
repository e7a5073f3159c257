package dev.locktrial.trial.release;

import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.trial.release.Distribution.FULL;
import static dev.locktrial.trial.release.Distribution.SMALL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.ServerOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("distribution")
class DistributionIT {
  private static final ServerOptions TLS = ServerOptions.defaults().withTls();

  @Test
  void theFullOneRunsATrial() throws Exception {
    Distribution.Ended compare = FULL.run("compare", "--subjects=none,zookeeper", "--faults=none");

    assertThat(compare.status()).as(compare.err()).isZero();
    assertThat(compare.err()).doesNotContain("WARNING");
    assertThat(compare.out()).containsPattern("none +unsafe").containsPattern("zookeeper +safe");
  }

  @ParameterizedTest
  @CsvSource({"FULL, stock-curator", "SMALL, --wait"})
  void itHasAVersionAndACompletionScriptThatBashReads(Distribution zip, String word)
      throws Exception {
    assertThat(zip.run("--version").out()).matches("locktrial \\d+\\.\\d+\\.\\d+\\S*");

    Path script = Files.writeString(zip.home().resolve("completion"), zip.run("completion").out());
    assertThat(script).content().contains("doctor", "--json", word);
    assertThat(new ProcessBuilder("bash", "-n", script.toString()).start().waitFor()).isZero();
  }

  @Test
  void theSmallOneIsAtMostThirtyMegabytesAndHasNoTestCode() throws Exception {
    assertThat(Files.size(SMALL.zip)).isLessThanOrEqualTo(30_000_000);
    assertThat(SMALL.home().resolve("lib").toFile().list())
        .noneMatch(jar -> jar.matches(".*(test|junit|assertj|embedded).*"));
  }

  static Stream<Arguments> backends() {
    return Stream.of(
        backend(SMALL, "redis", "", Clusters::redis, "sitOut=0s"),
        backend(SMALL, "redlock", "", () -> Clusters.redlock(3), "sitOut=0s"),
        backend(SMALL, "redisson", "redisson:", Clusters::redis, ""),
        backend(SMALL, "redisson on Sentinel", "redisson:", Clusters::redisSentinel, ""),
        backend(SMALL, "redisson on Cluster", "redisson:", Clusters::redisCluster, ""),
        backend(SMALL, "redisson with TLS", "redisson:", () -> Clusters.redis(TLS), "tls=true"),
        backend(SMALL, "zookeeper", "", Clusters::zooKeeperStandalone, ""),
        backend(
            SMALL, "zookeeper with TLS", "", () -> Clusters.zooKeeperStandalone(TLS), "tls=true"),
        backend(SMALL, "postgres", "", Clusters::postgres, "sitOut=0s"),
        backend(SMALL, "postgres-advisory", "advisory:", Clusters::postgres, ""),
        backend(FULL, "redisson", "redisson:", Clusters::redis, ""));
  }

  private static Arguments backend(
      Distribution zip, String name, String prefix, Supplier<Cluster> servers, String option) {
    return Arguments.argumentSet(zip + " " + name, zip, prefix, servers, option);
  }

  @ParameterizedTest
  @MethodSource("backends")
  void execHoldersAndDoctorWorkAndPrintNoWarning(
      Distribution zip, String prefix, Supplier<Cluster> start, String option) throws Exception {
    try (Cluster servers = start.get()) {
      String trust = option.equals("tls=true") ? "&caFile=" + servers.caFile() : "";
      String url =
          prefix + (option.isEmpty() ? servers.url() : with(servers.url(), option + trust));

      Distribution.Ended holders =
          zip.run("exec", "--url", url, "job", "bin/locktrial", "holders", "--url", url, "job");
      Distribution.Ended doctor = zip.run("doctor", "--json", "--url", url);

      assertThat(holders.err() + doctor.err()).isEmpty();
      assertThat(holders.status()).isZero();
      assertThat(holders.out()).contains(" holds ");
      assertThat(doctor.out()).contains("\"findings\"");
    }
  }

  @Test
  void anUnsupportedPlatformOrAMissingServerProgramGetsOneLine() throws Exception {
    try (Distribution.Run run = FULL.start(Map.of("JAVA_OPTS", "-Dos.arch=s390x"), "compare")) {
      assertThat(run.end().err()).hasLineCount(1).contains("x86-64 and ARM64", "s390x");
    }
    assertThat(FULL.run("compare", "--redis-server=nowhere").err())
        .hasLineCount(1)
        .contains("nowhere is not a program");
  }
}
