package dev.locktrial.trial.cli;

import dev.locktrial.LockException;
import dev.locktrial.cli.DurationText;
import dev.locktrial.cli.UrlOption;
import dev.locktrial.trial.bench.BenchResults;
import dev.locktrial.trial.bench.Benchmark;
import dev.locktrial.trial.contender.Workload;
import dev.locktrial.trial.report.FolderLock;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.render.TextReport;
import dev.locktrial.trial.subject.TrialKind;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "bench",
    sortOptions = false,
    footer = "  locktrial bench --contenders redis,stock-redisson --workloads hot",
    description = "Time Locktrial's backends beside other lock libraries, on the same servers.",
    exitCodeList = {
      "0:Every backend was timed, and no lock lost an update.",
      "1:A lock lost an update, or a backend or server could not be used.",
      "2:Bad usage."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Bench implements Callable<Integer> {
  private static final int LARGEST_SCALE = 50;

  @Spec CommandSpec spec;

  @Option(
      names = "--url",
      paramLabel = "URL",
      arity = "0..1",
      fallbackValue = UrlOption.VARIABLE,
      description =
          "Use your own servers, under a prefix that is removed afterwards. Repeatable. With no value, it is LOCKTRIAL_URL.")
  List<String> urls = new ArrayList<>();

  @Mixin KindOption kind;

  @Mixin BinaryOptions binaries;

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description = "Default: all, but for a backend's other interfaces, such as redis/async.")
  @Nullable List<String> contenders;

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description = "Any of: solo, keys, hot, spread. Default: all.")
  @Nullable List<String> workloads;

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "Multiply the workloads' threads and names. Default: ${DEFAULT-VALUE}.")
  int scale = 1;

  @Option(names = "--repeats", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int repeats = 3;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = DurationText.class,
      defaultValue = "1s",
      description = "How long each repeat is timed. Default: ${DEFAULT-VALUE}.")
  Duration duration;

  @Option(
      names = "--rtt",
      paramLabel = "TIME",
      converter = DurationText.class,
      description = "Add network delay, such as 1ms, to each round trip to the lock's servers.")
  Duration rtt = Duration.ZERO;

  @Mixin OutOption out;

  @Override
  public Integer call() throws Exception {
    binaries.apply();
    PrintWriter err = spec.commandLine().getErr();
    ResultsFolder folder = new ResultsFolder(out.folder);
    BenchResults results;
    try (Benchmark benchmark = new Benchmark(plan(), err::println);
        FolderLock claim = FolderLock.replacing(out.folder)) {
      Thread onInterrupt = new Thread(() -> cleanUp(benchmark, err));
      Runtime.getRuntime().addShutdownHook(onInterrupt);
      try {
        results = benchmark.run();
      } finally {
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
      }
      spec.commandLine().getOut().println(TextReport.of(results));
      folder.save(results);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    } catch (LockException e) {
      err.println("locktrial: " + e.getMessage());
      return ExitCode.SOFTWARE;
    }
    spec.commandLine().getOut().println("Report: " + folder.report());
    return results.fails() ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private Benchmark.Plan plan() {
    if (repeats < 1 || scale < 1 || scale > LARGEST_SCALE) {
      throw new IllegalArgumentException(
          "--repeats must be at least 1, and --scale from 1 to " + LARGEST_SCALE);
    }
    urls.replaceAll(url -> url.equals(UrlOption.VARIABLE) ? UrlOption.fromEnvironment(spec) : url);
    urls.forEach(Benchmark::check);
    List<String> known = Benchmark.contenderNames();
    List<Workload> chosen =
        workloads == null
            ? Workload.ALL
            : Choices.choose(spec, "workload", workloads, Workload.ALL, Workload::name);
    if (kind.chosen(spec) == TrialKind.LATCH) {
      // Each cycle has a latch of its own, so there is nothing to contend for.
      chosen = chosen.stream().filter(workload -> !workload.contends()).toList();
      if (chosen.isEmpty()) {
        throw new IllegalArgumentException("--kind latch has only the workloads solo and keys");
      }
    }
    return new Benchmark.Plan(
        urls,
        kind.chosen(spec),
        contenders == null
            ? known.stream().filter(name -> !name.contains("/")).toList()
            : Choices.choose(spec, "contender", contenders, known, name -> name),
        chosen.stream().map(workload -> workload.times(scale)).toList(),
        repeats,
        duration,
        rtt);
  }

  private static void cleanUp(Benchmark benchmark, PrintWriter err) {
    try {
      benchmark.close();
    } catch (IOException e) {
      err.println("locktrial: " + e.getMessage());
    }
  }
}
