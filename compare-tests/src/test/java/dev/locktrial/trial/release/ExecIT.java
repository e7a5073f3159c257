package dev.locktrial.trial.release;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.trial.release.Distribution.SMALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Inspector;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.Route;
import dev.locktrial.trial.release.Distribution.Ended;
import dev.locktrial.trial.release.Distribution.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("distribution")
class ExecIT {
  /** Prints the pids of a child that ignores SIGTERM, of an orphan, and its own. */
  private static final String FAMILY =
      "(trap '' TERM; exec sleep 100) & a=$!; b=$(sleep 100 >/dev/null & echo $!); echo $a $b $$; wait";

  @AutoClose private static final Cluster REDIS = Clusters.redis();
  private static final String URL = REDIS.url() + "?sitOut=0s&lease=2s";

  private final String name = newName();

  private Run exec(String... command) throws IOException {
    return SMALL.start(
        Map.of("LOCKTRIAL_URL", URL, "out", "mine"),
        Stream.concat(Stream.of("exec", name, "--"), Stream.of(command)).toArray());
  }

  @Test
  void itPassesOnArgumentsStreamsTheEnvironmentAndTheStatusWhileItHoldsTheLock() throws Exception {
    try (Run run =
        exec(
            "sh",
            "-c",
            "echo $LOCKTRIAL_TOKEN; read -r in; printf '[%s]' \"$in\" \"$out\" \"${LC_ALL-none}\" \"$@\"; echo oops >&2; exit 7",
            "sh",
            "a b",
            "",
            "--",
            "--help",
            "$HOME;*",
            "@file")) {
      long token = Long.parseLong(run.readLine());
      assertThat(Inspector.of(URL).holders(name))
          .singleElement()
          .returns(OptionalLong.of(token), Claimant::token);
      run.process().getOutputStream().write("typed\n".getBytes(UTF_8));

      assertThat(run.end())
          .isEqualTo(
              new Ended(7, "[typed][mine][none][a b][][--][--help][$HOME;*][@file]", "oops\n"));
      assertThat(Inspector.of(URL).holders(name)).isEmpty();
    }
  }

  @Test
  void withNoSeparatorTheCommandStillGetsOptionsThatLookLikeOurs() throws Exception {
    assertThat(SMALL.run("exec", "--url", URL, name, "echo", "a", "-h", "--wait", "5m", "--", "b"))
        .isEqualTo(new Ended(0, "a -h --wait 5m -- b", ""));
  }

  @Test
  void aNameAndAnArgumentThatAreNotAsciiSurviveThePlainLocale() throws Exception {
    // The shell makes the bytes, since this JVM's own locale may not be able to.
    List<String> shell =
        List.of(
            "sh",
            "-c",
            "e=$(printf '\\303\\251'); exec \"$0\" exec \"caf$e\" -- sh -c 'echo \"$1\"; cat' sh \"$e\"");
    try (Run run = SMALL.startThrough(shell, Map.of("LOCKTRIAL_URL", URL, "LC_ALL", "C"))) {
      assertThat(run.readLine()).isEqualTo("é");
      assertThat(Inspector.of(URL).holders("café")).hasSize(1);
      assertThat(run.end().status()).isZero();
    }
  }

  @Test
  void busyUnavailableAndAMissingCommandHaveTheirOwnStatuses() throws Exception {
    try (LockService other = LockService.connect(URL);
        Lease held = take(other, name)) {
      assertThat(SMALL.run("exec", "--url", URL, "--wait", "0s", name, "--", "echo", "ran"))
          .returns(75, Ended::status)
          .returns("", Ended::out);
    }
    try (Route route = REDIS.openRoute()) {
      route.cut();
      assertThat(SMALL.run("exec", "--url", route.url(), name, "--", "echo", "ran"))
          .returns(69, Ended::status)
          .returns("", Ended::out);
    }
    assertThat(SMALL.run("exec", "--url", URL, name, "--", "no-such-command").status())
        .isEqualTo(127);
    assertThat(SMALL.run("exec", "--url", URL, name, "--", "./LICENSE").status()).isEqualTo(126);
    assertThat(SMALL.run("exec", name, "--", "true").err()).contains("LOCKTRIAL_URL");
  }

  @Test
  void signalsReachTheCommandWhichKeepsTheLockWhileItCleansUp() throws Exception {
    try (Run run =
        exec(
            "sh",
            "-c",
            "trap 'echo usr1' USR1; trap 'echo term; read -r x; exit 3' TERM; echo up; while :; do sleep 0.05; done")) {
      run.readLine();
      run.signal("USR1");
      assertThat(run.readLine()).isEqualTo("usr1");
      run.signal("TERM");
      assertThat(run.readLine()).isEqualTo("term");

      assertThat(Inspector.of(URL).holders(name)).hasSize(1);
      assertThat(run.end().status()).isEqualTo(3);
    }
  }

  @Test
  void aSignalDuringTheWaitLeavesTheQueueAndRunsNothing() throws Exception {
    try (LockService other = LockService.connect(URL);
        Lease held = take(other, name);
        Run run = exec("echo", "ran")) {
      eventually().until(() -> Inspector.of(URL).holders(name).size() == 2);
      run.signal("TERM");

      assertThat(run.end()).isEqualTo(new Ended(143, "", ""));
      assertThat(Inspector.of(URL).holders(name)).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"loss, 76", "KILL, 137", "TERM, 143"})
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Only there are orphans found")
  void nothingThatTheCommandStartedOutlivesTheLock(String ending, int status) throws Exception {
    try (Run run = exec("sh", "-c", FAMILY)) {
      List<String> family = List.of(run.readLine().split(" "));
      assertThat(family).hasSize(3).allMatch(ExecIT::runs);
      if (ending.equals("loss")) {
        RedisCommand.send(REDIS.primary(), "DEL", "locktrial:lock:" + name);
      } else {
        run.signal(ending);
      }

      assertThat(run.process().waitFor()).isEqualTo(status);
      eventually()
          .atMost(Duration.ofSeconds(5))
          .until(() -> family.stream().noneMatch(ExecIT::runs));
    }
  }

  /** A zombie has no command. */
  private static boolean runs(String pid) {
    return ProcessHandle.of(Long.parseLong(pid))
        .flatMap(process -> process.info().command())
        .isPresent();
  }
}
