package dev.locktrial.trial.driver;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Worker processes that are kept between cells, because loading a lock's classes costs more than a
 * cell's whole workload. Not thread-safe.
 */
public final class WorkerPool implements AutoCloseable {
  private final Deque<WorkerProcess> idle = new ArrayDeque<>();

  /** An idle process must have been started for the same subject. */
  WorkerProcess take(List<Path> classPath) {
    return idle.isEmpty() ? WorkerProcess.start(classPath) : idle.remove();
  }

  void giveBack(WorkerProcess process) {
    process.listen(event -> {});
    idle.add(process);
  }

  /** Ends the idle processes. The pool starts new ones if it is used again. */
  public void dismiss() {
    while (!idle.isEmpty()) {
      idle.remove().kill();
    }
  }

  @Override
  public void close() {
    dismiss();
  }
}
