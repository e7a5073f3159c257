package dev.locktrial.trial.report.view;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Results;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The seed, versions and settings of a run, gathered from its histories. */
record RunSettings(String seed, List<NamedValue> versions, List<NamedValue> settings) {
  static RunSettings of(Results results) {
    return new RunSettings(
        Objects.toString(results.seed(), "not recorded"),
        gather(results, Event.Setup::versions),
        gather(results, Event.Setup::settings));
  }

  private static List<NamedValue> gather(
      Results results, Function<Event.Setup, Map<String, String>> part) {
    Map<String, Map<String, List<CellResult>>> byName = new LinkedHashMap<>();
    for (CellResult cell : results.cells()) {
      cell.setup()
          .map(part)
          .orElse(Map.of())
          .forEach((name, value) ->
              byName
                  .computeIfAbsent(name, _ -> new LinkedHashMap<>())
                  .computeIfAbsent(value, _ -> new ArrayList<>())
                  .add(cell));
    }
    List<NamedValue> entries = new ArrayList<>();
    byName.forEach((name, values) -> entries.add(new NamedValue(name, describe(values))));
    return entries;
  }

  /** If cells differ, lists each value with the faults, or else the subjects, that have it. */
  private static String describe(Map<String, List<CellResult>> values) {
    if (values.size() == 1) {
      return values.keySet().iterator().next();
    }
    return listedBy(values, CellResult::fault)
        .or(() -> listedBy(values, CellResult::subject))
        .orElse(String.join("; ", values.keySet()) + " (differs by cell)");
  }

  private static Optional<String> listedBy(
      Map<String, List<CellResult>> values, Function<CellResult, String> key) {
    Set<String> seen = new HashSet<>();
    List<String> named = new ArrayList<>();
    for (Map.Entry<String, List<CellResult>> value : values.entrySet()) {
      List<String> having = value.getValue().stream().map(key).distinct().toList();
      if (!having.stream().allMatch(seen::add)) {
        return Optional.empty();
      }
      named.add(value.getKey() + " (" + String.join(", ", having) + ")");
    }
    return Optional.of(String.join("; ", named));
  }
}
