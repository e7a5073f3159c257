package dev.locktrial.trial.report;

import dev.locktrial.trial.bench.BenchResults;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the HTML report and the Markdown summary are filled from. A folder may lack either part. */
record Page(@Nullable Comparison trial, @Nullable BenchView bench) {
  /** Up to this many findings are shown at once. More are folded under their subjects. */
  private static final int FEW_FINDINGS = 12;

  /** A subject's row of the matrix, with nothing where a cell was not run. */
  record Row(String subject, List<Optional<CellView>> slots) {
    List<CellView> cells() {
      return slots.stream().flatMap(Optional::stream).toList();
    }

    List<CellView> findings() {
      return cells().stream().filter(view -> Findings.isNotable(view.cell().judgement())).toList();
    }
  }

  record Comparison(
      List<Column> columns,
      List<Row> rows,
      List<Mark> legend,
      boolean brokenGuarantee,
      Chooser chooser,
      Chart recovery,
      Chart notice,
      List<Table> soaks,
      Conditions conditions) {

    String size() {
      return Words.count(rows.size(), "lock") + " under " + Words.count(columns.size(), "fault");
    }

    String brokenMeaning() {
      return Mark.BROKEN_MEANING;
    }

    List<Row> rowsWithFindings() {
      return rows.stream().filter(row -> !row.findings().isEmpty()).toList();
    }

    boolean fewFindings() {
      return rows.stream().mapToInt(row -> row.findings().size()).sum() <= FEW_FINDINGS;
    }

    List<Column> described() {
      return columns.stream().filter(column -> !column.description().isEmpty()).toList();
    }
  }

  static Page of(@Nullable Results results, @Nullable BenchResults bench) {
    return new Page(
        results == null ? null : comparison(results), bench == null ? null : BenchView.of(bench));
  }

  List<CellView> cells() {
    return trial == null
        ? List.of()
        : trial.rows().stream().flatMap(row -> row.cells().stream()).toList();
  }

  private static Comparison comparison(Results results) {
    return new Comparison(
        Column.allIn(results),
        results.subjects().stream().map(subject -> row(subject, results)).toList(),
        Mark.legend(),
        results.breaksGuarantee(),
        Chooser.of(results),
        Chart.recovery(results),
        Chart.notice(results),
        SoakTables.of(results),
        Conditions.of(results));
  }

  private static Row row(String subject, Results results) {
    return new Row(
        subject,
        results.faults().stream()
            .map(fault -> results.cell(subject, fault))
            .map(slot -> slot.map(cell -> CellView.of(cell, results.seed())))
            .toList());
  }
}
