package dev.locktrial.trial.cli;

import dev.locktrial.cli.Completion;
import dev.locktrial.cli.Doctor;
import dev.locktrial.cli.Exec;
import dev.locktrial.cli.Holders;
import dev.locktrial.cli.RootCommand;
import dev.locktrial.trial.report.FolderException;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.render.TextReport;
import dev.locktrial.trial.report.result.Results;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;

/** The entry point of the full distribution. */
@Command(
    description = "Breaks real servers under distributed locks, and shows who oversold.",
    subcommands = {
      Compare.class,
      Check.class,
      Bench.class,
      Sale.class,
      Doctor.class,
      Holders.class,
      Exec.class,
      Completion.class
    },
    footer = "  locktrial compare",
    exitCodeList = {
      "0:Every cell reached a verdict, even an unsafe one.",
      "1:A cell was inconclusive, or broke its lock's declared guarantee.",
      "2:Bad usage."
    })
public final class Locktrial extends RootCommand {
  public static void main(String[] args) {
    new Locktrial().runAndExit(args);
  }

  @Override
  protected boolean isBadUsage(Exception e) {
    return e instanceof FolderException;
  }

  /** Prints the results, and returns the exit status that they call for. */
  static int present(CommandSpec spec, Results results, ResultsFolder folder) {
    spec.commandLine().getOut().println(TextReport.of(results) + "\nReport: " + folder.report());
    return results.failsTrial() ? ExitCode.SOFTWARE : ExitCode.OK;
  }
}
