package dev.locktrial.trial.report.view;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.Results;
import java.util.List;
import java.util.Locale;

/**
 * A fault, as it heads a matrix.
 *
 * @param description empty if no history gives one
 */
public record FaultColumn(String fault, String description) {
  public static List<FaultColumn> allIn(Results results) {
    return results.faults().stream().map(fault -> of(fault, results)).toList();
  }

  static FaultColumn of(String fault, Results results) {
    return new FaultColumn(
        fault,
        results.cells().stream()
            .filter(cell -> cell.fault().equals(fault))
            .flatMap(cell -> cell.setup().stream())
            .map(Event.Setup::faultDescription)
            .findFirst()
            .orElse(""));
  }

  /** Whether the fault only imitates the real thing. The reports say so beside its name. */
  public boolean emulated() {
    return description.toLowerCase(Locale.ROOT).contains("emulated");
  }

  String heading() {
    return emulated() ? fault + " (emulated)" : fault;
  }
}
