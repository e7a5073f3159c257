package dev.locktrial.trial.stage;

import dev.locktrial.trial.subject.Subject;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Worker processes that are kept between cells, because loading a lock's classes costs more than a
 * cell's whole workload. Not thread-safe.
 */
public final class Crew implements AutoCloseable {
  private final Deque<WorkerProcess> idle = new ArrayDeque<>();

  /** An idle process must have been started for the same subject. */
  WorkerProcess take(Subject subject) {
    return idle.isEmpty() ? WorkerProcess.start(subject.classPath()) : idle.remove();
  }

  void giveBack(WorkerProcess process) {
    process.listen(event -> {});
    idle.add(process);
  }

  /** Ends the idle processes. The crew starts new ones if it is used again. */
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
