package dev.locktrial.trial.report.view;

import dev.locktrial.trial.bench.BenchResults;
import dev.locktrial.trial.report.result.Findings;
import dev.locktrial.trial.report.result.Formats;
import dev.locktrial.trial.report.result.Results;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the HTML and Markdown templates are filled from. Templates call its methods by name. */
public record ReportPage(@Nullable Comparison trial, @Nullable BenchView bench) {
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
      List<FaultColumn> columns,
      List<Row> rows,
      List<VerdictMark> legend,
      boolean brokenGuarantee,
      Chooser chooser,
      TimeChart recovery,
      TimeChart notice,
      List<Table> soaks,
      RunSettings runSettings) {

    String size() {
      return Formats.count(rows.size(), "lock")
          + " under "
          + Formats.count(columns.size(), "fault");
    }

    String brokenMeaning() {
      return VerdictMark.BROKEN_MEANING;
    }

    List<Row> rowsWithFindings() {
      return rows.stream().filter(row -> !row.findings().isEmpty()).toList();
    }

    boolean fewFindings() {
      return rows.stream().mapToInt(row -> row.findings().size()).sum() <= FEW_FINDINGS;
    }

    List<FaultColumn> described() {
      return columns.stream().filter(column -> !column.description().isEmpty()).toList();
    }
  }

  public static ReportPage of(@Nullable Results results, @Nullable BenchResults bench) {
    return new ReportPage(
        results == null ? null : comparison(results), bench == null ? null : BenchView.of(bench));
  }

  public List<CellView> cells() {
    return trial == null
        ? List.of()
        : trial.rows().stream().flatMap(row -> row.cells().stream()).toList();
  }

  private static Comparison comparison(Results results) {
    return new Comparison(
        FaultColumn.allIn(results),
        results.subjects().stream().map(subject -> row(subject, results)).toList(),
        VerdictMark.legend(),
        results.breaksGuarantee(),
        Chooser.of(results),
        TimeChart.recovery(results),
        TimeChart.notice(results),
        SoakTables.of(results),
        RunSettings.of(results));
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
