package dev.locktrial.cli.text;

import java.util.List;
import java.util.regex.Pattern;

/** Lines for a terminal. Every value loses its control characters on the way. */
public final class TextLayout {
  public static final int WIDTH = 120;

  private static final String INDENT = "    ";
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private TextLayout() {}

  public static boolean fits(String text) {
    return text.lines().allMatch(line -> line.length() <= WIDTH);
  }

  public static String align(List<List<String>> rows, int gap) {
    int[] widths = new int[rows.getFirst().size()];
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

  /** Puts a space for each control character, which could end a row or command a terminal. */
  public static String oneLine(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }

  public static String line(String text) {
    return oneLine(text).stripTrailing() + "\n";
  }

  /** Breaks at spaces, and indents the lines after the first. */
  public static String wrap(String text) {
    String rest = oneLine(text);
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
