package dev.locktrial.trial.report.render;

import dev.locktrial.cli.text.TextLayout;
import dev.locktrial.trial.bench.BenchResults;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Findings;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.report.view.BenchView;
import dev.locktrial.trial.report.view.SoakTables;
import dev.locktrial.trial.report.view.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The results for a terminal: a sentence for each finding, then the matrix and its legend. */
public final class TextReport {
  private TextReport() {}

  public static String of(Results results) {
    List<String> parts = new ArrayList<>();
    String findings =
        results.cells().stream()
            .filter(cell -> Findings.isNotable(cell.judgement()))
            .map(TextReport::finding)
            .collect(Collectors.joining());
    if (!findings.isEmpty()) {
      parts.add("Findings\n\n" + findings);
    }
    SoakTables.of(results).forEach(soak -> parts.add(table(soak)));
    // The matrix goes last, so that a full run's findings do not scroll it off the screen.
    parts.add(TextMatrix.of(results));
    return String.join("\n", parts);
  }

  public static String of(BenchResults results) {
    BenchView view = BenchView.of(results);
    List<String> parts = new ArrayList<>(List.of(view.method() + "\n"));
    view.sections().forEach(section -> parts.add(table(section.table())));
    view.problems().forEach(entry -> parts.add(entry.name() + " was " + entry.value()));
    return String.join("\n", parts);
  }

  /** An error stays on one line, so that its path can be copied or searched for. */
  private static String finding(CellResult cell) {
    String text = cell.name() + ": " + cell.finding();
    return cell.judgement().verdict() == Verdict.INCONCLUSIVE
        ? TextLayout.line(text)
        : TextLayout.wrap(text);
  }

  private static String table(Table table) {
    List<List<String>> rows = new ArrayList<>(List.of(table.columns()));
    rows.addAll(table.rows());
    return TextLayout.line(table.title()) + "\n" + TextLayout.align(rows, 2);
  }
}
