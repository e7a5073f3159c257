package dev.locktrial.trial.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Turns names on the command line into the things that they name. */
final class Choices {
  private Choices() {}

  static <T> List<T> choose(
      CommandSpec spec, String kind, List<String> asked, List<T> known, Function<T, String> name) {
    List<String> names = known.stream().map(name).toList();
    List<T> chosen = new ArrayList<>();
    for (String each : asked.isEmpty() ? List.of("") : asked) {
      int index = names.indexOf(each.strip());
      if (index < 0) {
        throw new ParameterException(
            spec.commandLine(),
            "Unknown %s '%s'; the %ss are %s"
                .formatted(kind, each, kind, String.join(", ", names)));
      }
      chosen.add(known.get(index));
    }
    return chosen.stream().distinct().toList();
  }
}
