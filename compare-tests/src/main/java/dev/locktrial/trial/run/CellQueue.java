package dev.locktrial.trial.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The cells still to run. A lane stays with one subject while it can, since its workers have that
 * lock's classes loaded. Thread-safe.
 */
final class CellQueue {
  private final List<Cell> waiting;
  private final Set<String> begun = new HashSet<>();

  CellQueue(List<Cell> cells) {
    waiting = new ArrayList<>(cells);
    // Cells with long terms go first, so that the run does not end waiting for one of them.
    waiting.sort(Comparator.comparing(Cell::term).reversed());
  }

  /** The next cell for a lane whose last subject had the given name. */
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
