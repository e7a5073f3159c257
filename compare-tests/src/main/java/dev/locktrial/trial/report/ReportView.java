package dev.locktrial.trial.report;

import dev.locktrial.trial.check.HeapSample;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Outage;
import dev.locktrial.trial.check.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the terminal and the HTML report both show, ready to lay out. */
record ReportView(
    Table matrix, List<Entry> legend, List<Entry> findings, Table figures, List<Table> soaks) {
  private static final String BROKEN = "!";
  private static final String NOTHING = "-";

  /** The first value of each row is its heading. */
  record Table(String title, List<String> columns, List<List<String>> rows) {}

  record Entry(String term, String text) {}

  static ReportView of(Results results) {
    List<Table> soaks = new ArrayList<>();
    for (CellResult cell : results.cells()) {
      if (!cell.judgement().heap().isEmpty()) {
        soaks.add(outages(cell));
        soaks.add(heap(cell));
      }
    }
    List<Entry> findings =
        results.cells().stream()
            .filter(cell -> Findings.isNotable(cell.judgement()))
            .map(cell -> new Entry(name(cell), cell.finding()))
            .toList();
    return new ReportView(matrix(results), legend(results), findings, figures(results), soaks);
  }

  private static Table matrix(Results results) {
    List<String> columns = new ArrayList<>(List.of("subject"));
    columns.addAll(results.faults());
    List<List<String>> rows = new ArrayList<>();
    for (String subject : results.subjects()) {
      List<String> row = new ArrayList<>(List.of(subject));
      for (String fault : results.faults()) {
        row.add(results.cell(subject, fault).map(cell -> mark(cell.judgement())).orElse(NOTHING));
      }
      rows.add(row);
    }
    return new Table("Verdicts, by subject and fault", columns, rows);
  }

  private static String mark(Judgement judgement) {
    return judgement.verdict().label() + (judgement.brokenGuarantees().isEmpty() ? "" : BROKEN);
  }

  private static List<Entry> legend(Results results) {
    List<Entry> legend = new ArrayList<>();
    for (Verdict verdict : Verdict.values()) {
      legend.add(0, new Entry(verdict.label(), verdict.meaning()));
    }
    if (results.cells().stream().anyMatch(cell -> !cell.judgement().brokenGuarantees().isEmpty())) {
      legend.add(new Entry(BROKEN, "the lock broke a guarantee that it declares for this fault"));
    }
    return legend;
  }

  private static Table figures(Results results) {
    List<List<String>> rows = new ArrayList<>();
    for (CellResult cell : results.cells()) {
      Judgement judged = cell.judgement();
      rows.add(
          List.of(
              name(cell),
              number(judged.holds()),
              number(judged.overlaps()),
              number(judged.validOverlaps()),
              number(judged.tokenRegressions()),
              number(judged.oversold()),
              number(judged.oversoldFenced()),
              number(judged.recoveryMillis())));
    }
    return new Table(
        "Figures",
        List.of(
            "cell",
            "holds",
            "overlaps",
            "valid overlaps",
            "token regressions",
            "oversold",
            "oversold, fenced",
            "next grant, ms"),
        rows);
  }

  private static Table outages(CellResult cell) {
    List<List<String>> rows = new ArrayList<>();
    group(cell.judgement().outages(), Outage::fault)
        .forEach(
            (fault, outages) -> {
              Outage worst = outages.stream().max(Outage.BY_LONGEST_WAIT).orElseThrow();
              rows.add(
                  List.of(
                      fault,
                      Integer.toString(outages.size()),
                      number(worst.longestWaitMillis()),
                      number(worst.strikeMillis()),
                      number(worst.lastedMillis())));
            });
    return new Table(
        name(cell) + ": the worst of each fault, in " + number(cell.judgement().holds()) + " holds",
        List.of(
            "fault", "times", "longest wait, ms", "store or signal took, ms", "kept up for, ms"),
        rows);
  }

  private static Table heap(CellResult cell) {
    List<List<String>> rows = new ArrayList<>();
    group(cell.judgement().heap(), HeapSample::worker)
        .forEach(
            (worker, samples) -> {
              HeapSample first = samples.get(0);
              HeapSample last = samples.get(samples.size() - 1);
              rows.add(
                  List.of(
                      worker,
                      number((last.atMillis() - first.atMillis()) / 1000),
                      megabytes(first),
                      megabytes(samples.get(samples.size() / 2)),
                      megabytes(last)));
            });
    return new Table(
        name(cell) + ": heap after a full collection",
        List.of("worker", "watched, s", "first, MB", "midway, MB", "last, MB"),
        rows);
  }

  private static <T> Map<String, List<T>> group(List<T> items, Function<T, String> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  private static String name(CellResult cell) {
    return cell.subject() + " / " + cell.fault();
  }

  private static String number(@Nullable Long number) {
    return number == null ? NOTHING : Findings.number(number);
  }

  private static String megabytes(HeapSample sample) {
    return String.format(Locale.ROOT, "%.1f", sample.bytes() / 1e6);
  }
}
