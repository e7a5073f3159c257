package dev.locktrial.cli;

import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.cli.exec.LockedCommand;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "exec",
    sortOptions = false,
    modelTransformer = Exec.OptionsFirst.class,
    customSynopsis = "locktrial exec [--url=URL] [--wait=TIME] NAME [--] COMMAND...",
    description = "Run a command under a lock, with its token in LOCKTRIAL_TOKEN.",
    footer = "  locktrial exec --url redis://cache:6379 --wait 0s backup -- ./backup.sh",
    exitCodeList = {
      "*:That of the command, or 128 and the number of the signal that ended it.",
      "2:Bad usage.",
      "69:The lock's store is unavailable. The command was not run.",
      "75:The lock was busy for the whole wait. The command was not run.",
      "76:The lease was lost, and the command and its children were ended.",
      "126:The command could not be run.",
      "127:There is no such command."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Exec implements Callable<Integer> {
  private static final int BUSY = 75;
  private static final int LOST = 76;

  /** What Java puts in place of bytes that it cannot decode. */
  private static final String UNDECODED = "\uFFFD";

  @Spec CommandSpec spec;

  @Mixin UrlOption url;

  @Option(
      names = "--wait",
      paramLabel = "TIME",
      converter = DurationText.OrZero.class,
      defaultValue = "30s",
      description = "How long to wait for the lock. Default: ${DEFAULT-VALUE}.")
  Duration wait;

  @Parameters(index = "0", paramLabel = "NAME", description = "The lock.")
  String name;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      parameterConsumer = RestOfLine.class,
      description = "A program and its arguments: all that follows NAME. No shell reads them.")
  List<String> command;

  /** Ends the options at the name, so that none of the command's is taken for ours. */
  static final class OptionsFirst implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      spec.parser().stopAtPositional(true);
      return spec;
    }
  }

  /** Takes every word after the name, but for one {@code --} straight after it. */
  static final class RestOfLine implements IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli chose the Stack.
    public void consumeParameters(Stack<String> words, ArgSpec command, CommandSpec spec) {
      if (words.peek().equals("--")) {
        words.pop();
      } else if (words.peek().startsWith("-")) {
        throw new ParameterException(
            spec.commandLine(), "Options go before NAME. All that follows it is the command");
      }
      if (words.isEmpty()) {
        throw new ParameterException(spec.commandLine(), "Missing required parameter: 'COMMAND'");
      }
      List<String> rest = new ArrayList<>();
      while (!words.isEmpty()) {
        rest.add(words.pop());
      }
      command.setValue(rest);
    }
  }

  @Override
  public Integer call() throws IOException {
    if (name.contains(UNDECODED) || command.stream().anyMatch(word -> word.contains(UNDECODED))) {
      throw new ParameterException(
          spec.commandLine(), "An argument is not UTF-8, and could not be passed on unchanged");
    }
    return url.use(this::run);
  }

  private int run(String text) throws IOException {
    LockedCommand locked = new LockedCommand(command);
    try (LockService locks = LockService.connect(text)) {
      return locked.run(locks.mutex(name), wait);
    } catch (LockTimeoutException e) {
      return fail(e, BUSY);
    } catch (LeaseLostException e) {
      fail(e, LOST);
      locked
          .survivor()
          .ifPresent(pid ->
              RootCommand.complain(
                  spec.commandLine(),
                  "Process " + pid + " could not be ended, and runs on without the lock",
                  LOST));
      return LOST;
    } catch (LockedCommand.NotStartedException e) {
      return fail(e, e.status());
    }
  }

  private int fail(Exception e, int status) {
    return RootCommand.complain(spec.commandLine(), String.valueOf(e.getMessage()), status);
  }
}
