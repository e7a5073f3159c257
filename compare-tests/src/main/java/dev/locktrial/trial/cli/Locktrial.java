package dev.locktrial.trial.cli;

import dev.locktrial.LockUnavailableException;
import dev.locktrial.trial.report.FolderException;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.render.TextReport;
import dev.locktrial.trial.report.result.Results;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, and what its commands share: errors of one line, and the exit status. */
@Command(
    name = "locktrial",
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
    versionProvider = Locktrial.Version.class,
    footerHeading = "%nExample:%n",
    footer = "  locktrial compare",
    scope = ScopeType.INHERIT,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:Every cell reached a verdict, even an unsafe one.",
      "1:A cell was inconclusive, or broke its lock's declared guarantee.",
      "2:Bad usage."
    })
public final class Locktrial {
  /** The exit status when a user's own servers cannot be used, as in sysexits.h. */
  static final int UNAVAILABLE = 69;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Locktrial() {}

  public static void main(String[] args) {
    System.setProperty(
        "org.slf4j.simpleLogger.defaultLogLevel", System.getProperty("locktrial.log", "off"));
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Locktrial())
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, args) ->
            complain(e.getCommandLine(), withoutUrls(withChoices(e), args), ExitCode.USAGE))
        .setExecutionExceptionHandler((e, command, parsed) -> {
          if (e instanceof FolderException) {
            return complain(command, String.valueOf(e.getMessage()), ExitCode.USAGE);
          }
          if (e instanceof LockUnavailableException) {
            return complain(command, String.valueOf(e.getMessage()), UNAVAILABLE);
          }
          if (e instanceof IOException || e instanceof UncheckedIOException) {
            return complain(command, e.toString(), ExitCode.SOFTWARE);
          }
          throw e;
        });
  }

  /** Prints the results, and returns the exit status that they call for. */
  static int present(CommandSpec spec, Results results, ResultsFolder folder) {
    spec.commandLine().getOut().println(TextReport.of(results) + "\nReport: " + folder.report());
    return results.failsTrial() ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private static String withChoices(ParameterException e) {
    CommandSpec spec = e.getCommandLine().getCommandSpec();
    if (!spec.subcommands().isEmpty()) {
      return e.getMessage()
          + "; the commands are "
          + String.join(", ", spec.subcommands().keySet());
    }
    if (e instanceof UnmatchedArgumentException) {
      List<String> options = spec.options().stream().map(OptionSpec::longestName).sorted().toList();
      return e.getMessage() + "; the options are " + String.join(", ", options);
    }
    return String.valueOf(e.getMessage());
  }

  /** The parser quotes arguments that it cannot place, and a URL may have a password. */
  private static String withoutUrls(String message, String[] arguments) {
    String safe = message;
    for (String argument : arguments) {
      if (argument.matches("(?is).*(://.*[@?]|password=).*")) {
        safe =
            safe.replace(argument, "<a URL>")
                .replace(argument.substring(argument.indexOf('=') + 1), "<a URL>");
      }
    }
    return safe;
  }

  static int complain(CommandLine command, String message, int status) {
    command.getErr().println("locktrial: " + message.replaceAll("\\R", " "));
    return status;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "locktrial "
            + Objects.requireNonNullElse(
                Locktrial.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }
}
