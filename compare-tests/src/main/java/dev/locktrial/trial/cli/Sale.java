package dev.locktrial.trial.cli;

import dev.locktrial.cli.DurationText;
import dev.locktrial.cli.RootCommand;
import dev.locktrial.trial.report.FolderException;
import dev.locktrial.trial.report.FolderLock;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.sale.Audit;
import dev.locktrial.trial.sale.FlashSale;
import dev.locktrial.trial.sale.SaleException;
import dev.locktrial.trial.sale.SaleFault;
import dev.locktrial.trial.sale.SalePlan;
import dev.locktrial.trial.sale.SaleProcesses;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.Subject;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "sale",
    sortOptions = false,
    description = "Run a flash sale through a gateway and several shops, and audit the stock.",
    footer = "  locktrial sale --lock redis --stock 5000 --rounds 60 --fault holder-pause",
    exitCodeList = {
      "0:The sale ran, whatever it found.",
      "1:The processes did not start, or the fault missed.",
      "2:Bad usage."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Sale implements Callable<Integer> {
  private static final int MOST_INSTANCES = 16;
  private static final int MOST_BUYERS = 1000;
  private static final int MOST_REQUESTS = 10_000_000;

  @Spec CommandSpec spec;

  @Option(
      names = "--lock",
      paramLabel = "SUBJECT",
      defaultValue = "redis",
      completionCandidates = Compare.SubjectNames.class,
      description = "One of: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  String lock;

  @Option(
      names = "--instances",
      paramLabel = "N",
      description = "How many shops. Default: ${DEFAULT-VALUE}.")
  int instances = 3;

  @Option(
      names = "--stock",
      paramLabel = "N",
      description = "How many units. Default: ${DEFAULT-VALUE}.")
  int stock = 20;

  @Option(
      names = "--buyers",
      paramLabel = "N",
      description = "How many buy at once. Default: ${DEFAULT-VALUE}.")
  int buyers = 100;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "How often each buys. Default: ${DEFAULT-VALUE}.")
  int rounds = 3;

  @Option(
      names = "--fault",
      paramLabel = "NAME",
      defaultValue = "none",
      description =
          "What to break in mid-sale: none, holder-crash, holder-pause or failover. Default: ${DEFAULT-VALUE}.")
  String fault;

  @Option(names = "--unfenced", description = "Do not guard the stock with the lock's tokens.")
  boolean unfenced;

  @Option(
      names = "--stock-in",
      paramLabel = "STORE",
      defaultValue = "redis",
      description = "Where the stock lives: redis or postgres. Default: ${DEFAULT-VALUE}.")
  String stockIn;

  @Option(
      names = "--term",
      paramLabel = "TIME",
      converter = DurationText.class,
      defaultValue = "10s",
      description = "How long a lock outlives a silent holder. Default: ${DEFAULT-VALUE}.")
  Duration term;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description =
          "Rounds on another product first, for a fairer speed. Default: ${DEFAULT-VALUE}.")
  int warmUp = 1;

  @Option(
      names = "--keep-running",
      description = "Restock afterwards, and leave everything running until Ctrl-C.")
  boolean keepRunning;

  @Mixin BinaryOptions binaries;

  @Mixin OutOption out;

  @Override
  public Integer call() throws FolderException, IOException, InterruptedException {
    SalePlan plan = plan();
    binaries.apply();
    PrintWriter printer = spec.commandLine().getOut();
    try (FolderLock claim = FolderLock.replacing(out.folder, Audit.FILE, SaleProcesses.FOLDER);
        SaleProcesses processes =
            SaleProcesses.start(plan, out.folder, spec.commandLine().getErr()::println)) {
      Audit audit = new FlashSale(plan, processes, spec.commandLine().getErr()::println).run();
      new ResultsFolder(out.folder).replace(Audit.FILE, ResultsFolder.json(audit));
      printer.println(audit.text() + "Saved: " + out.folder.resolve(Audit.FILE));
      if (keepRunning) {
        processes.restock(FlashSale.PRODUCT, stock);
        printer.printf(
            "%nRestocked, and running until Ctrl-C at %s%n  curl -X POST %1$s/products/%s/purchases%nThe token for restocking is in %s%n",
            processes.address(), FlashSale.PRODUCT, processes.saveToken());
        Thread.currentThread().join();
      }
      return ExitCode.OK;
    } catch (SaleException e) {
      return RootCommand.complain(
          spec.commandLine(), String.valueOf(e.getMessage()), ExitCode.SOFTWARE);
    }
  }

  private SalePlan plan() {
    Subject subject = choose("lock", lock, Catalogue.load().subjects(), Subject::name);
    SaleFault chosen = choose("fault", fault, List.of(SaleFault.values()), SaleFault::label);
    Choices.requireRange(spec, "--instances", instances, 1, MOST_INSTANCES);
    Choices.requireRange(spec, "--buyers", buyers, 1, MOST_BUYERS);
    Choices.requireRange(spec, "--rounds", rounds, 1, MOST_REQUESTS / buyers);
    Choices.requireRange(spec, "--warm-up", warmUp, 0, MOST_REQUESTS / buyers);
    require(stock >= 0, "--stock must not be negative");
    require(term.toSeconds() >= 1 && term.toMinutes() < 2, "--term must be from 1s to under 2m");
    require(
        chosen != SaleFault.FAILOVER || !subject.servers().equals(Servers.NONE),
        lock + " has no servers to fail over");
    require(
        chosen == SaleFault.NONE
            || (instances >= 2 && buyers >= 2 && buyers * rounds >= 4 * instances),
        "--fault needs at least two instances, two buyers, and four requests for each instance");
    boolean inPostgres =
        choose("stock store", stockIn, List.of("redis", "postgres"), name -> name)
            .equals("postgres");
    return new SalePlan(
        subject, instances, stock, buyers, rounds, warmUp, chosen, !unfenced, inPostgres, term);
  }

  private <T> T choose(String kind, String asked, List<T> known, Function<T, String> name) {
    return Choices.choose(spec, kind, List.of(asked), known, name).getFirst();
  }

  private void require(boolean met, String complaint) {
    if (!met) {
      throw new ParameterException(spec.commandLine(), complaint);
    }
  }
}
