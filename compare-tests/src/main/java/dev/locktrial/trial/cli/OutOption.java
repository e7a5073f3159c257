package dev.locktrial.trial.cli;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The folder for results, which three commands share. */
final class OutOption {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the results go. Default: ${DEFAULT-VALUE}.")
  Path folder = Path.of("locktrial-results");
}
