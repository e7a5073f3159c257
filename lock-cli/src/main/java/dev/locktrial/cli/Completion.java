package dev.locktrial.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print a completion script for bash and zsh.",
    footer = "  source <(locktrial completion)",
    exitCodeList = {"0:It was printed.", "2:Bad usage."})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Completion implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    spec.commandLine()
        .getOut()
        .println(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
  }
}
