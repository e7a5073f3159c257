package dev.locktrial.trial.report.view;

import dev.locktrial.trial.check.HeapSample;
import dev.locktrial.trial.check.Outage;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Formats;
import dev.locktrial.trial.report.result.Results;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a soak adds to a report: the worst of each fault, and each worker's heap. */
public final class SoakTables {
  private SoakTables() {}

  public static List<Table> of(Results results) {
    return results.cells().stream()
        .filter(cell -> !cell.judgement().heap().isEmpty())
        .flatMap(cell -> Stream.of(outages(cell), heap(cell)))
        .toList();
  }

  private static Table outages(CellResult cell) {
    List<List<String>> rows = new ArrayList<>();
    group(cell.judgement().outages(), Outage::fault)
        .forEach((fault, outages) -> {
          Outage worst = outages.stream().max(Outage.BY_LONGEST_WAIT).orElseThrow();
          rows.add(
              List.of(
                  fault,
                  Integer.toString(outages.size()),
                  Formats.number(worst.longestWaitMillis()),
                  Formats.number(worst.strikeMillis()),
                  Formats.number(worst.lastedMillis())));
        });
    return new Table(
        "%s: the worst of each fault, in %s holds"
            .formatted(cell.name(), Formats.number(cell.judgement().holds())),
        List.of(
            "fault", "times", "longest wait, ms", "store or signal took, ms", "kept up for, ms"),
        rows);
  }

  private static Table heap(CellResult cell) {
    List<List<String>> rows = new ArrayList<>();
    group(cell.judgement().heap(), HeapSample::worker)
        .forEach((worker, samples) -> {
          HeapSample first = samples.getFirst();
          HeapSample last = samples.getLast();
          rows.add(
              List.of(
                  worker,
                  Formats.number((last.atMillis() - first.atMillis()) / 1000),
                  megabytes(first),
                  megabytes(samples.get(samples.size() / 2)),
                  megabytes(last)));
        });
    return new Table(
        cell.name() + ": heap after a full collection",
        List.of("worker", "watched, s", "first, MB", "midway, MB", "last, MB"),
        rows);
  }

  private static <T> Map<String, List<T>> group(List<T> items, Function<T, String> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  private static String megabytes(HeapSample sample) {
    return String.format(Locale.ROOT, "%.1f", sample.bytes() / 1e6);
  }
}
