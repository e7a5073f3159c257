package dev.locktrial.trial.report.view;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Outage;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Formats;
import dev.locktrial.trial.report.result.Results;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bar for each cell of the matrix. Each fault has its own scale, since lease terms differ. */
record TimeChart(List<FaultColumn> columns, List<Row> rows) {
  record Row(String subject, List<Optional<Bar>> bars) {}

  /** The width is a percentage of the column's longest bar. */
  record Bar(String link, String kind, long width, String text) {}

  /** A time, or null if the event never happened. A flagged time has a footnote. */
  private record Reading(@Nullable Long millis, boolean flagged) {}

  private record Notes(String flag, String never) {}

  /**
   * Flags a recovery that came only after the trial undid the fault: that time is not the lock's.
   */
  static TimeChart recovery(Results results) {
    return of(results, new Notes("†", "never"), cell -> recovery(cell.judgement()));
  }

  /** Flags a notice that came after the next grant. */
  static TimeChart notice(Results results) {
    return of(
        results,
        new Notes("‡", "not told"),
        cell ->
            Optional.ofNullable(cell.details().loss())
                .map(loss -> new Reading(loss.noticeMillis(), loss.late())));
  }

  private static Optional<Reading> recovery(Judgement judgement) {
    if (judgement.outages().isEmpty()) {
      return Optional.empty();
    }
    Long millis = judgement.recoveryMillis();
    boolean waited =
        judgement.outages().stream()
            .filter(outage -> millis != null && millis.equals(outage.recoveryMillis()))
            .anyMatch(TimeChart::endedAfterUndoing);
    return Optional.of(new Reading(millis, waited));
  }

  private static boolean endedAfterUndoing(Outage outage) {
    Long lasted = outage.lastedMillis();
    Long recovery = outage.recoveryMillis();
    return lasted != null && recovery != null && recovery >= lasted;
  }

  private static TimeChart of(
      Results results, Notes notes, Function<CellResult, Optional<Reading>> measure) {
    Function<CellResult, Optional<Reading>> ifConclusive =
        cell ->
            cell.judgement().verdict() == Verdict.INCONCLUSIVE
                ? Optional.empty()
                : measure.apply(cell);
    Map<String, Long> longest = new LinkedHashMap<>();
    for (CellResult cell : results.cells()) {
      ifConclusive
          .apply(cell)
          .ifPresent(reading ->
              longest.merge(
                  cell.fault(), reading.millis() == null ? 0 : reading.millis(), Math::max));
    }
    List<String> faults = results.faults().stream().filter(longest::containsKey).toList();
    List<Row> rows = new ArrayList<>();
    for (String subject : results.subjects()) {
      List<Optional<Bar>> bars = new ArrayList<>();
      for (String fault : faults) {
        long scale = longest.getOrDefault(fault, 0L);
        bars.add(
            results
                .cell(subject, fault)
                .flatMap(
                    cell -> ifConclusive.apply(cell).map(each -> bar(cell, each, scale, notes))));
      }
      if (bars.stream().anyMatch(Optional::isPresent)) {
        rows.add(new Row(subject, bars));
      }
    }
    return new TimeChart(
        faults.stream().map(fault -> FaultColumn.of(fault, results)).toList(), rows);
  }

  private static Bar bar(CellResult cell, Reading reading, long scale, Notes notes) {
    Long millis = reading.millis();
    if (millis == null) {
      return new Bar(CellView.id(cell), "never", 100, notes.never());
    }
    return new Bar(
        CellView.id(cell),
        reading.flagged() ? "flagged" : "plain",
        100 * millis / Math.max(1, scale),
        Formats.millis(millis) + (reading.flagged() ? " " + notes.flag() : ""));
  }
}
