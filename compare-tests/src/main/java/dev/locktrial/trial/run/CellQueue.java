package dev.locktrial.trial.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The cells still to run. Each of the trial's threads stays with one subject while it can, because
 * its workers have already loaded that lock's classes. Thread-safe.
 */
final class CellQueue {
  private final List<Cell> waiting;
  private final Set<String> begun = new HashSet<>();

  CellQueue(List<Cell> cells) {
    waiting = new ArrayList<>(cells);
    // Cells with long terms go first, so that the run does not end waiting for one of them.
    waiting.sort(Comparator.comparing(Cell::term).reversed());
  }

  /** Prefers the caller's last subject, and then a subject that no thread has begun. */
  synchronized Optional<Cell> next(String lastSubject) {
    Optional<Cell> next =
        waiting.stream()
            .min(
                Comparator.comparing((Cell cell) -> !cell.subject().name().equals(lastSubject))
                    .thenComparing(cell -> begun.contains(cell.subject().name())));
    next.ifPresent(cell -> {
      waiting.remove(cell);
      begun.add(cell.subject().name());
    });
    return next;
  }
}
