package dev.locktrial.trial.run;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.stage.Crew;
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

/** Runs cells in several lanes at once, and saves the results each time one is judged. */
public final class Trial {
  private final List<Cell> cells;
  private final ResultsFolder folder;
  private final long seed;
  private final Consumer<String> progress;
  private final Map<Cell, CellResult> finished = new HashMap<>();
  private volatile boolean abandoned;

  public Trial(List<Cell> cells, ResultsFolder folder, long seed, Consumer<String> progress) {
    this.cells = List.copyOf(cells);
    this.folder = folder;
    this.seed = seed;
    this.progress = progress;
  }

  /** Cells mostly wait, so two to a core keep the machine busy without starving a lease. */
  public static int defaultLanes() {
    return Math.min(8, 2 * Runtime.getRuntime().availableProcessors());
  }

  /** Returns once every cell is saved and every process has ended. */
  public Results run(int lanes) throws IOException, InterruptedException {
    Backlog backlog = new Backlog(cells);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Cluster stock = Clusters.redis()) {
      CompletionService<Void> running = new ExecutorCompletionService<>(threads);
      int count = Math.min(lanes, cells.size());
      for (int i = 0; i < count; i++) {
        running.submit(() -> {
          runLane(backlog, stock);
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
   * Stops saving, for a JVM that is shutting down. The cells under way lose their servers then, and
   * what they would report says nothing about their locks.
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

  private void runLane(Backlog backlog, Cluster stock) throws IOException, InterruptedException {
    try (Crew crew = new Crew()) {
      String subject = "";
      for (Optional<Cell> next = backlog.next(subject);
          next.isPresent() && !abandoned;
          next = backlog.next(subject)) {
        Cell cell = next.get();
        if (!cell.subject().name().equals(subject)) {
          // Nothing that one lock left behind in a JVM may count against another.
          crew.dismiss();
          subject = cell.subject().name();
        }
        long start = System.nanoTime();
        String fault = cell.fault().name();
        new Recording(cell, stock, seed, crew, step -> progress.accept(cell.name() + ": " + step))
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
