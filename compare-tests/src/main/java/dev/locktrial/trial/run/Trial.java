package dev.locktrial.trial.run;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.driver.WorkerPool;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.subject.Catalogue;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs several cells at once, and saves the results each time one is judged. */
public final class Trial {
  private final Catalogue catalogue;
  private final List<Cell> cells;
  private final ResultsFolder folder;
  private final long seed;
  private final Consumer<String> progress;
  private final Map<Cell, CellResult> finished = new HashMap<>();
  private volatile boolean abandoned;

  public Trial(
      Catalogue catalogue,
      List<Cell> cells,
      ResultsFolder folder,
      long seed,
      Consumer<String> progress) {
    this.catalogue = catalogue;
    this.cells = List.copyOf(cells);
    this.folder = folder;
    this.seed = seed;
    this.progress = progress;
  }

  /** Cells mostly wait, so two to a core keep the machine busy without starving a lease. */
  public static int defaultParallelism() {
    return Math.min(8, 2 * Runtime.getRuntime().availableProcessors());
  }

  /** Returns once every cell is saved and every process has ended. */
  public Results run(int parallelism) throws IOException, InterruptedException {
    CellQueue queue = new CellQueue(cells);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Cluster stock = Clusters.redis()) {
      CompletionService<Void> running = new ExecutorCompletionService<>(threads);
      int count = Math.min(parallelism, cells.size());
      for (int i = 0; i < count; i++) {
        running.submit(() -> {
          runCells(queue, stock);
          return null;
        });
      }
      for (int i = 0; i < count; i++) {
        running.take().get();
      }
      return results();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw new IllegalStateException(e.getCause());
    } finally {
      threads.shutdownNow();
      threads.awaitTermination(1, TimeUnit.MINUTES);
    }
  }

  /**
   * Stops saving results, because the JVM is shutting down. The cells under way are about to lose
   * their servers, so what they would report says nothing about their locks.
   *
   * @return how many cells are kept
   */
  public int abandon() {
    abandoned = true;
    // Taking the monitor lets a save that has begun finish.
    synchronized (this) {
      cells.stream()
          .filter(cell -> !finished.containsKey(cell))
          .forEach(cell -> folder.discard(cell.subject().name(), cell.fault().name()));
      return finished.size();
    }
  }

  public boolean isAbandoned() {
    return abandoned;
  }

  private void runCells(CellQueue queue, Cluster stock) throws IOException, InterruptedException {
    try (WorkerPool pool = new WorkerPool()) {
      String subject = "";
      for (Optional<Cell> next = queue.next(subject);
          next.isPresent() && !abandoned;
          next = queue.next(subject)) {
        Cell cell = next.get();
        if (!cell.subject().name().equals(subject)) {
          // Each subject gets new JVMs, so that threads or memory leaked by one cannot harm the
          // next.
          pool.killIdle();
          subject = cell.subject().name();
        }
        long start = System.nanoTime();
        String fault = cell.fault().name();
        new CellRecorder(
                catalogue,
                cell,
                stock,
                seed,
                pool,
                step -> progress.accept(cell.name() + ": " + step))
            .saveTo(folder.history(subject, fault));
        keep(cell, folder.judge(subject, fault), System.nanoTime() - start);
      }
    }
  }

  private synchronized void keep(Cell cell, CellResult result, long nanos) throws IOException {
    if (abandoned) {
      return;
    }
    finished.put(cell, result);
    folder.save(results());
    progress.accept(
        "[%d/%d] %s: %s (%d s)"
            .formatted(
                finished.size(),
                cells.size(),
                cell.name(),
                result.judgement().verdict().label(),
                TimeUnit.NANOSECONDS.toSeconds(nanos)));
  }

  private synchronized Results results() {
    return new Results(seed, cells.stream().map(finished::get).filter(Objects::nonNull).toList());
  }
}
