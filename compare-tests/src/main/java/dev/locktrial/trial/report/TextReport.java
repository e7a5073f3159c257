package dev.locktrial.trial.report;

import dev.locktrial.trial.bench.BenchResults;
import java.util.ArrayList;
import java.util.List;

/** The results for a terminal: the matrix, its legend, and a sentence for each finding. */
public final class TextReport {
  private TextReport() {}

  public static String of(Results results) {
    ReportView view = ReportView.of(results);
    List<String> parts = new ArrayList<>();
    parts.add(table(view.matrix()));
    parts.add(
        align(view.legend().stream().map(entry -> List.of(entry.term(), entry.text())).toList()));
    if (!view.findings().isEmpty()) {
      StringBuilder findings = new StringBuilder("Findings\n\n");
      view.findings().forEach(entry -> findings.append(entry.term() + ": " + entry.text() + "\n"));
      parts.add(findings.toString());
    }
    view.soaks().forEach(soak -> parts.add(table(soak)));
    return String.join("\n", parts);
  }

  public static String of(BenchResults results) {
    BenchView view = BenchView.of(results);
    List<String> parts = new ArrayList<>(List.of(view.method() + "\n"));
    view.sections().forEach(section -> parts.add(table(section.table())));
    view.problems().forEach(entry -> parts.add(entry.term() + " was " + entry.text()));
    return String.join("\n", parts);
  }

  private static String table(ReportView.Table table) {
    List<List<String>> rows = new ArrayList<>(List.of(table.columns()));
    rows.addAll(table.rows());
    return table.title() + "\n\n" + align(rows);
  }

  private static String align(List<List<String>> rows) {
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
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
