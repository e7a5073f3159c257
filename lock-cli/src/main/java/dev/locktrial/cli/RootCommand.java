package dev.locktrial.cli;

import dev.locktrial.LockUnavailableException;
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

/** What the small and the full {@code locktrial} share: help, version, and errors of one line. */
@Command(
    name = "locktrial",
    versionProvider = RootCommand.Version.class,
    footerHeading = "%nExample:%n",
    exitCodeListHeading = "%nExit status:%n",
    scope = ScopeType.INHERIT)
public abstract class RootCommand {
  /** The exit status when a user's own servers cannot be used, as in sysexits.h. */
  private static final int UNAVAILABLE = 69;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  /** Runs the command that the arguments name, and ends the JVM with its status. */
  protected final void runAndExit(String[] args) {
    System.setProperty(
        "org.slf4j.simpleLogger.defaultLogLevel", System.getProperty("locktrial.log", "off"));
    System.exit(commandLine().execute(args));
  }

  /** Whether a command that throws this was given wrong arguments. */
  protected boolean isBadUsage(Exception e) {
    return false;
  }

  public final CommandLine commandLine() {
    return new CommandLine(this)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, args) ->
            complain(e.getCommandLine(), withoutUrls(withChoices(e), args), ExitCode.USAGE))
        .setExecutionExceptionHandler((e, command, _) ->
            switch (e) {
              case Exception _ when isBadUsage(e) ->
                  complain(command, String.valueOf(e.getMessage()), ExitCode.USAGE);
              case LockUnavailableException _ ->
                  complain(command, String.valueOf(e.getMessage()), UNAVAILABLE);
              case IOException _, UncheckedIOException _ ->
                  complain(command, e.toString(), ExitCode.SOFTWARE);
              default -> throw e;
            });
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

  /** The parser quotes arguments that it does not know, and a URL may contain a password. */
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

  /** Prints an error as one line, and returns the status. */
  public static int complain(CommandLine command, String message, int status) {
    command.getErr().println("locktrial: " + message.replaceAll("\\R", " "));
    return status;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "locktrial "
            + Objects.requireNonNullElse(
                RootCommand.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }
}
