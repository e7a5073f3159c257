package dev.locktrial.trial.report.view;

import dev.locktrial.cli.text.TextLayout;
import dev.locktrial.trial.report.result.CellResult;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The command that runs one cell again, quoted for a POSIX shell. */
final class RerunCommand {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_./:,+-]+");

  private RerunCommand() {}

  static String of(CellResult cell, @Nullable Long seed) {
    List<String> words = new ArrayList<>(List.of("locktrial", "compare"));
    cell.setup().ifPresent(setup -> words.addAll(setup.arguments()));
    addIfAbsent(words, "--subjects", cell.subject());
    addIfAbsent(words, "--faults", cell.fault());
    if (seed != null) {
      addIfAbsent(words, "--seed", seed.toString());
    }
    // A run replaces what is in its folder, and the default folder may hold this very report.
    addIfAbsent(words, "--out", "locktrial-again");
    return words.stream().map(RerunCommand::quote).collect(Collectors.joining(" "));
  }

  private static void addIfAbsent(List<String> words, String option, String value) {
    if (words.stream().noneMatch(word -> word.equals(option) || word.startsWith(option + "="))) {
      words.addAll(List.of(option, value));
    }
  }

  /**
   * Also removes control characters: when they are pasted, a terminal acts on them despite quotes.
   */
  private static String quote(String word) {
    return PLAIN.matcher(word).matches()
        ? word
        : "'" + TextLayout.oneLine(word).replace("'", "'\\''") + "'";
  }
}
