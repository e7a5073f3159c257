package dev.locktrial.trial.driver;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Keeps worker processes between cells, because loading a lock's classes takes longer than a cell's
 * whole workload. Not thread-safe.
 */
public final class WorkerPool implements AutoCloseable {
  private final Deque<WorkerProcess> idle = new ArrayDeque<>();

  /** Reuses an idle process if there is one. Call {@link #killIdle} before changing the subject. */
  WorkerProcess take(List<Path> classPath) {
    return idle.isEmpty() ? new WorkerProcess(classPath) : idle.remove();
  }

  void giveBack(WorkerProcess process) {
    process.listen(_ -> {});
    idle.add(process);
  }

  /** Kills the idle processes. The pool starts new ones if it is used again. */
  public void killIdle() {
    while (!idle.isEmpty()) {
      idle.remove().kill();
    }
  }

  @Override
  public void close() {
    killIdle();
  }
}
