package dev.locktrial.trial.cli;

import dev.locktrial.trial.subject.TrialKind;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The choice of a kind of lock, which two commands share. */
final class KindOption {
  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "One of: mutex, fair, read-write, semaphore, latch, multi. Default: mutex.")
  String label = TrialKind.MUTEX.label();

  TrialKind chosen(CommandSpec spec) {
    return Choices.choose(
            spec, "kind", List.of(label), List.of(TrialKind.values()), TrialKind::label)
        .get(0);
  }
}
