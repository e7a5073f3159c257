package dev.locktrial.trial.report.render;

import dev.locktrial.cli.text.TextLayout;
import dev.locktrial.trial.report.result.Formats;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.report.view.FaultColumn;
import dev.locktrial.trial.report.view.VerdictMark;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The matrix and its legend for a terminal: in whole words if they fit, or else in short marks. */
final class TextMatrix {
  private static final String EMULATED = "*";

  private final Results results;
  private final List<FaultColumn> columns;

  private TextMatrix(Results results) {
    this.results = results;
    columns = FaultColumn.allIn(results);
  }

  static String of(Results results) {
    return "Verdicts, by subject and fault\n\n" + new TextMatrix(results).draw();
  }

  private String draw() {
    String whole = grid(List.of(heading("subject", TextMatrix::name)), VerdictMark::label, 2);
    if (TextLayout.fits(whole)) {
      return whole + legend(mark -> List.of(mark.label(), mark.verdict().meaning()));
    }
    List<List<String>> stacked =
        List.of(
            heading("", column -> name(column).substring(0, lineBreak(column))),
            heading("subject", column -> name(column).substring(lineBreak(column))));
    String roomy = grid(stacked, VerdictMark::word, 2);
    return (TextLayout.fits(roomy) ? roomy : grid(stacked, VerdictMark::word, 1))
        + legend(mark -> List.of(mark.word(), mark.explanation()));
  }

  private List<String> heading(String corner, Function<FaultColumn, String> text) {
    List<String> heading = new ArrayList<>(List.of(corner));
    columns.stream().map(text).forEach(heading::add);
    return heading;
  }

  private String grid(List<List<String>> headings, Function<VerdictMark, String> text, int gap) {
    List<List<String>> rows = new ArrayList<>(headings);
    for (String subject : results.subjects()) {
      List<String> row = new ArrayList<>(List.of(subject));
      for (FaultColumn column : columns) {
        row.add(
            results
                .cell(subject, column.fault())
                .map(cell -> VerdictMark.of(cell.judgement()))
                .map(mark -> text.apply(mark) + mark.broken())
                .orElse(Formats.NOTHING));
      }
      rows.add(row);
    }
    return TextLayout.align(rows, gap);
  }

  private String legend(Function<VerdictMark, List<String>> entry) {
    List<List<String>> rows = new ArrayList<>();
    VerdictMark.legend().forEach(mark -> rows.add(entry.apply(mark)));
    if (results.breaksGuarantee()) {
      rows.add(List.of(VerdictMark.BROKEN, VerdictMark.BROKEN_MEANING));
    }
    StringBuilder legend = new StringBuilder("\n" + TextLayout.align(rows, 2));
    for (FaultColumn column : columns) {
      if (column.emulated()) {
        legend.append(TextLayout.wrap(name(column) + "  " + column.description()));
      }
    }
    return legend.toString();
  }

  private static String name(FaultColumn column) {
    return column.fault() + (column.emulated() ? EMULATED : "");
  }

  /** Where a name breaks over two lines. */
  private static int lineBreak(FaultColumn column) {
    return column.fault().indexOf('-') + 1;
  }
}
