package dev.locktrial.trial.cli;

import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.report.FolderClaim;
import dev.locktrial.trial.report.FolderException;
import dev.locktrial.trial.report.Results;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.run.Cell;
import dev.locktrial.trial.run.Trial;
import dev.locktrial.trial.stage.Subject;
import dev.locktrial.trial.stage.Subjects;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "compare",
    sortOptions = false,
    description = "Put locks on trial under faults, and print who oversold.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Compare implements Callable<Integer> {
  private static final Duration DEFAULT_DURATION = Duration.ofMinutes(5);

  @Spec CommandSpec spec;

  @Option(
      names = "--subjects",
      split = ",",
      paramLabel = "NAME",
      completionCandidates = SubjectNames.class,
      description = "Any of: ${COMPLETION-CANDIDATES}. Default: all.")
  @Nullable List<String> subjects;

  @Option(
      names = "--faults",
      split = ",",
      paramLabel = "NAME",
      completionCandidates = FaultNames.class,
      description = "Any of: ${COMPLETION-CANDIDATES}. Default: all but random.")
  @Nullable List<String> faults;

  @Option(names = "--full", description = "Every subject under every scripted fault.")
  boolean full;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Repeat the random choices of an earlier run.")
  long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = DurationText.class,
      description = "How long random faults go on, such as 90s or 10m. Default: 5m.")
  @Nullable Duration duration;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "How many cells run at once. Default: ${DEFAULT-VALUE}.")
  int parallel = Trial.defaultLanes();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      defaultValue = "locktrial-results",
      description = "Where the results go. Default: ${DEFAULT-VALUE}.")
  Path out;

  @Override
  public Integer call() throws FolderException, IOException, InterruptedException {
    List<Cell> cells = cells();
    if (parallel < 1) {
      throw misuse("--parallel must be at least 1");
    }
    PrintWriter err = spec.commandLine().getErr();
    ResultsFolder folder = new ResultsFolder(out);
    Trial trial = new Trial(cells, folder, seed, err::println);
    Thread onInterrupt =
        new Thread(
            () -> err.printf("Interrupted. %s keeps %d finished cells.%n", out, trial.abandon()));
    try (FolderClaim claim = FolderClaim.take(out)) {
      err.printf("Cells: %d, up to %d at once. Seed: %d.%n", cells.size(), parallel, seed);
      Runtime.getRuntime().addShutdownHook(onInterrupt);
      try {
        Results results = trial.run(parallel);
        return trial.isAbandoned() ? ExitCode.SOFTWARE : Locktrial.present(spec, results, folder);
      } finally {
        forget(onInterrupt);
      }
    }
  }

  private static void forget(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException expected) {
      // The JVM is shutting down, and the hook is running.
    }
  }

  private List<Cell> cells() {
    if (full && (subjects != null || faults != null)) {
      throw misuse("--full runs everything, so it cannot go with --subjects or --faults");
    }
    List<Subject> chosenSubjects =
        subjects == null
            ? Subjects.ALL
            : Choices.choose(spec, "subject", subjects, Subjects.ALL, Subject::name);
    List<Fault> known = allFaults(Objects.requireNonNullElse(duration, DEFAULT_DURATION));
    List<Fault> chosenFaults =
        faults == null
            ? Faults.SCRIPTED
            : Choices.choose(spec, "fault", faults, known, Fault::name);
    if (duration != null && Faults.SCRIPTED.containsAll(chosenFaults)) {
      throw misuse("--duration applies only to --faults random");
    }
    return Cell.matrix(chosenSubjects, chosenFaults);
  }

  private ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  private static List<Fault> allFaults(Duration duration) {
    List<Fault> all = new ArrayList<>(Faults.SCRIPTED);
    all.add(Faults.random(duration));
    return all;
  }

  static final class SubjectNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Subjects.ALL.stream().map(Subject::name).iterator();
    }
  }

  static final class FaultNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return allFaults(DEFAULT_DURATION).stream().map(Fault::name).iterator();
    }
  }
}
