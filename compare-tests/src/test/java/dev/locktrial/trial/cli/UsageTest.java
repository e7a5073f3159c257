package dev.locktrial.trial.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Hazard;
import dev.locktrial.cli.Doctor;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.Faults;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class UsageTest {
  @Test
  void everyCommandsHelpHasAnExampleThatParses() {
    for (String command : new Locktrial().commandLine().getSubcommands().keySet()) {
      Invocation help = Invocation.of(command, "--help");
      Matcher example =
          Pattern.compile("Example:\\R.*locktrial (" + command + "[^)\\r\\n]*)")
              .matcher(help.out());

      assertThat(example.find()).as(help.out()).isTrue();
      assertThat(
              new Locktrial()
                  .commandLine()
                  .parseArgs(example.group(1).split(" "))
                  .subcommand()
                  .commandSpec()
                  .name())
          .isEqualTo(command);
    }
  }

  @ParameterizedTest
  @EnumSource
  void doctorNamesTheFaultsThatTheTrialHasForAHazard(Hazard hazard) {
    assertThat(Doctor.faultsShowing(List.of(hazard)))
        .isEqualTo(
            Faults.SCRIPTED.stream()
                .filter(fault -> fault.hazards().contains(hazard))
                .map(Fault::name)
                .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "--lock=reddis, 'redis, redisson'",
    "--fault=kill, holder-crash",
    "--instances=0, from 1 to 16",
    "--buyers=100000, from 1 to 1000",
    "--stock=-1, negative",
    "--lock=none --fault=failover, no servers",
    "--instances=1 --fault=holder-pause, two instances"
  })
  void aSaleThatCannotBeRunIsRefusedInOneLine(String arguments, String cause) {
    Invocation sale = Invocation.of((Object[]) ("sale " + arguments).split(" "));

    assertThat(sale.status()).isEqualTo(2);
    assertThat(sale.err()).hasLineCount(1).contains(cause);
  }
}
