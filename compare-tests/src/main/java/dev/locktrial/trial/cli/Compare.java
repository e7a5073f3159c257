package dev.locktrial.trial.cli;

import dev.locktrial.cli.DurationText;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.fault.KindScripts;
import dev.locktrial.trial.report.FolderException;
import dev.locktrial.trial.report.FolderLock;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.run.Cell;
import dev.locktrial.trial.run.Trial;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.OwnLocks;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialKind;
import java.io.IOException;
import java.io.PrintWriter;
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
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "compare",
    sortOptions = false,
    footer = "  locktrial compare --subjects redis,stock-redisson --faults lagging-failover",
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
      description =
          "Any of: ${COMPLETION-CANDIDATES}, or the name of your own class. Default: the backends, none, stock-redisson and stock-curator.")
  @Nullable List<String> subjects;

  @Option(
      names = "--faults",
      split = ",",
      paramLabel = "NAME",
      completionCandidates = FaultNames.class,
      description = "Any of: ${COMPLETION-CANDIDATES}. Default: the first six.")
  @Nullable List<String> faults;

  @Option(
      names = "--full",
      description =
          "Default to every subject and every scripted fault. With --kind, to the backends; a semaphore or latch then needs --faults.")
  boolean full;

  @Option(
      names = "--classpath",
      paramLabel = "PATH",
      description = "The jars and folders of your own lock or plug-in, as for java -cp.")
  @Nullable String classPath;

  @Mixin KindOption kind;
  @Mixin DeploymentOptions deployment;

  @Mixin BinaryOptions binaries;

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
  int parallel = Trial.defaultParallelism();

  @Mixin OutOption out;

  @Override
  public Integer call() throws FolderException, IOException, InterruptedException {
    binaries.apply();
    Catalogue catalogue;
    List<Cell> cells;
    try {
      catalogue = Catalogue.load(classPath == null ? List.of() : OwnLocks.classPath(classPath));
      cells =
          Cell.matrix(
              chosenSubjects(catalogue),
              chosenFaults(),
              kind.chosen(spec),
              deployment.deployment(spec));
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
    if (parallel < 1) {
      throw misuse("--parallel must be at least 1");
    }
    PrintWriter err = spec.commandLine().getErr();
    ResultsFolder folder = new ResultsFolder(out.folder);
    Trial trial = new Trial(catalogue, cells, folder, seed, err::println);
    Thread onInterrupt =
        new Thread(() ->
            err.printf("Interrupted. %s keeps %d finished cells.%n", out.folder, trial.abandon()));
    try (FolderLock claim = FolderLock.take(out.folder)) {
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

  private List<Subject> chosenSubjects(Catalogue catalogue) {
    List<Subject> chosen;
    if (subjects != null) {
      // A lone comma gives no names, and is refused as an empty name is.
      List<String> names = subjects.isEmpty() ? List.of("") : subjects;
      chosen = names.stream().map(String::strip).distinct().map(catalogue::subject).toList();
    } else if (kind.chosen(spec) != TrialKind.MUTEX) {
      chosen = catalogue.backends();
    } else {
      chosen = full ? catalogue.subjects() : catalogue.usual();
    }
    if (classPath != null && chosen.stream().map(catalogue::classPathOf).allMatch(List::isEmpty)) {
      throw misuse("--classpath needs the name of your lock's class or subject in --subjects");
    }
    // This throws if no plug-in starts the servers, which would otherwise fail in every cell.
    chosen.forEach(subject -> catalogue.pluginOf(subject.servers()));
    return chosen;
  }

  private List<Fault> chosenFaults() {
    List<Fault> chosen =
        full
            ? Faults.SCRIPTED
            : kind.chosen(spec) == TrialKind.MUTEX ? Faults.USUAL : KindScripts.FAULTS;
    if (faults != null) {
      List<Fault> known = allFaults(Objects.requireNonNullElse(duration, DEFAULT_DURATION));
      chosen = Choices.choose(spec, "fault", faults, known, Fault::name);
    }
    if (duration != null && Faults.SCRIPTED.containsAll(chosen)) {
      throw misuse("--duration applies only to --faults random");
    }
    return chosen;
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
      return Catalogue.load().subjects().stream().map(Subject::name).iterator();
    }
  }

  static final class FaultNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return allFaults(DEFAULT_DURATION).stream().map(Fault::name).iterator();
    }
  }
}
