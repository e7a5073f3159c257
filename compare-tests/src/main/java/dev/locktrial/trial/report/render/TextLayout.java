package dev.locktrial.trial.report.render;

import dev.locktrial.trial.report.result.Formats;
import java.util.List;

/** Lines for a terminal. Every value loses its control characters on the way. */
public final class TextLayout {
  static final int WIDTH = 120;

  private static final String INDENT = "    ";

  private TextLayout() {}

  static boolean fits(String text) {
    return text.lines().allMatch(line -> line.length() <= WIDTH);
  }

  public static String align(List<List<String>> rows, int gap) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + gap));
      }
      text.append(line(line.toString()));
    }
    return text.toString();
  }

  public static String line(String text) {
    return Formats.oneLine(text).stripTrailing() + "\n";
  }

  /** Breaks at spaces, and indents the lines after the first. */
  public static String wrap(String text) {
    String rest = Formats.oneLine(text);
    StringBuilder lines = new StringBuilder();
    while (rest.length() > WIDTH) {
      int space = rest.lastIndexOf(' ', WIDTH);
      if (space <= INDENT.length()) {
        break;
      }
      lines.append(line(rest.substring(0, space)));
      rest = INDENT + rest.substring(space + 1);
    }
    return lines + line(rest);
  }
}
