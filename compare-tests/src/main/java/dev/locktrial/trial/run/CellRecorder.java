package dev.locktrial.trial.run;

import dev.locktrial.inventory.Counts;
import dev.locktrial.inventory.Stock;
import dev.locktrial.support.Failures;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.trial.driver.LockServers;
import dev.locktrial.trial.driver.RunningCell;
import dev.locktrial.trial.driver.WorkerPool;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.KindScripts;
import dev.locktrial.trial.fault.Prerequisite;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.HistoryWriter;
import dev.locktrial.trial.subject.Catalogue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;

/** Runs one cell on fresh servers and saves its history. It judges nothing. */
record CellRecorder(
    Catalogue catalogue,
    Cell cell,
    Cluster stockServer,
    long seed,
    WorkerPool pool,
    Consumer<String> progress) {
  /** More than any run can sell, so that every hold writes. */
  private static final long STOCK = 1_000_000_000;

  void saveTo(Path file) throws IOException, InterruptedException {
    Fault fault = cell.fault();
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    try (HistoryWriter history = new HistoryWriter(file)) {
      history.write(
          new Event.Started(
              System.nanoTime(), Event.TRIAL, fault.planned(), cell.term().toMillis()));
      try (LockServers servers =
          new LockServers(() -> catalogue.start(cell.subject().servers(), cell.deployment()))) {
        Optional<Cluster> cluster = servers.current();
        history.write(cell.setup(catalogue, cluster));
        Optional<String> unmet = fault.prerequisite().unmetBy(cluster);
        if (unmet.isPresent()) {
          history.write(new Event.NotApplicable(System.nanoTime(), Event.TRIAL, unmet.get()));
        } else {
          sell(servers, history);
        }
      } catch (RuntimeException e) {
        history.write(new Event.Aborted(System.nanoTime(), Event.TRIAL, Failures.describe(e)));
      }
      history.end();
    }
  }

  private void sell(LockServers servers, HistoryWriter history) throws InterruptedException {
    if (cell.fault().prerequisite() == Prerequisite.REPLACEMENT) {
      // The replacement must have been up for a term, and so starts while the first servers
      // sit out.
      servers.startReplacement();
    }
    Duration term = cell.term();
    String item = cell.subject().name() + "." + cell.fault().name();
    RunningCell.Setting setting =
        new RunningCell.Setting(
            cell.subject().name(),
            catalogue.classPathOf(cell.subject()),
            cell.kind(),
            servers,
            term,
            cell.deployment().workers(),
            stockServer,
            cell.fault().prerequisite() == Prerequisite.STOCK_LINK,
            item);
    try (Stock stock = Stock.connect(stockServer.url())) {
      stock.restock(item, STOCK);
      history.write(counted(stock.remaining(item)));
      try (RunningCell running = new RunningCell(setting, pool, history)) {
        running.open();
        KindScripts.adapt(cell.fault(), cell.kind()).run(running, new Random(seed), progress);
        // The result is ignored: the checkers decide from the history whether sales resumed.
        running.awaitTurns();
        running.finish();
      }
      history.write(counted(stock.remaining(item)));
    }
  }

  private static Event counted(Counts counts) {
    return new Event.Counted(System.nanoTime(), Event.TRIAL, counts.plain(), counts.fenced());
  }
}
