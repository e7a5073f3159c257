package dev.locktrial.cli;

import picocli.CommandLine.Command;

/** The entry point of the small distribution, which has no test servers. */
@Command(
    description = "Runs commands under distributed locks, and inspects the locks' servers.",
    subcommands = {Doctor.class, Holders.class, Exec.class, Completion.class},
    footer = "  locktrial holders --url redis://cache:6379",
    exitCodeList = {"2:Bad usage. Each command's help lists its other statuses."})
public final class Main extends RootCommand {
  public static void main(String[] args) {
    new Main().runAndExit(args);
  }
}
