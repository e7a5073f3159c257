package dev.locktrial.trial.report;

import dev.locktrial.trial.history.Event;
import java.util.List;
import java.util.Locale;

/**
 * A fault, as it heads a matrix.
 *
 * @param description empty if no history gives one
 */
record Column(String fault, String description) {
  static List<Column> allIn(Results results) {
    return results.faults().stream().map(fault -> of(fault, results)).toList();
  }

  static Column of(String fault, Results results) {
    return new Column(
        fault,
        results.cells().stream()
            .filter(cell -> cell.fault().equals(fault))
            .flatMap(cell -> cell.setup().stream())
            .map(Event.Setup::faultDescription)
            .findFirst()
            .orElse(""));
  }

  /** Whether the fault only imitates the real thing, which a reader must see beside its name. */
  boolean emulated() {
    return description.toLowerCase(Locale.ROOT).contains("emulated");
  }

  String heading() {
    return emulated() ? fault + " (emulated)" : fault;
  }
}
