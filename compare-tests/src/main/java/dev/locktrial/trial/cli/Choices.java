package dev.locktrial.trial.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Checks an option's value against the names or the range that it allows. */
final class Choices {
  private Choices() {}

  static void requireRange(CommandSpec spec, String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new ParameterException(
          spec.commandLine(), "%s must be from %s to %s".formatted(option, least, most));
    }
  }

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
