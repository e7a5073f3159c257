package dev.locktrial.trial.report.view;

import dev.locktrial.trial.bench.BenchResults;
import dev.locktrial.trial.bench.Score;
import dev.locktrial.trial.contender.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The benchmark's figures, ready to lay out: a table and a bar chart for each workload. */
public record BenchView(String method, List<Section> sections, List<NamedValue> problems) {
  private static final List<String> COLUMNS =
      List.of(
          "contender",
          "store",
          "cycles/s",
          "range",
          "x best peer",
          "p50 ms",
          "p99 ms",
          "max ms",
          "fairness",
          "sends/cycle",
          "lost");

  public record Section(Table table, List<Bar> bars) {}

  /** The width is a percentage of the fastest contender's. */
  record Bar(String label, String role, String width, String value) {}

  public static BenchView of(BenchResults results) {
    List<NamedValue> problems = new ArrayList<>();
    for (Score score : results.scores()) {
      if (score.problem() != null) {
        problems.add(
            new NamedValue(
                score.contender() + " on " + score.workload(), "not timed: " + score.problem()));
      }
    }
    return new BenchView(
        results.method(),
        results.workloads().stream().map(workload -> section(results, workload)).toList(),
        problems);
  }

  private static Section section(BenchResults results, Workload workload) {
    List<Score> scores =
        results.scores().stream()
            .filter(score -> score.workload().equals(workload.name()))
            .toList();
    double fastest =
        Math.max(1, scores.stream().mapToDouble(Score::validThroughput).max().orElse(0));
    List<List<String>> rows = new ArrayList<>();
    List<Bar> bars = new ArrayList<>();
    for (Score score : scores) {
      Score.Figures figures = score.figures();
      if (figures != null) {
        rows.add(row(results, score, figures));
        bars.add(
            new Bar(
                score.contender(),
                score.role().word(),
                format("%.1f", 100 * score.validThroughput() / fastest),
                throughput(figures)));
      }
    }
    return new Section(new Table(workload.describe(), COLUMNS, rows), bars);
  }

  private static List<String> row(BenchResults results, Score score, Score.Figures figures) {
    Double sends = figures.roundTripsPerCycle();
    return List.of(
        score.contender(),
        score.store(),
        throughput(figures),
        format("%,.0f", figures.cyclesPerSecond().min())
            + "-"
            + format("%,.0f", figures.cyclesPerSecond().max()),
        results
            .bestPeerOf(score)
            .map(peer -> format("%.2f", score.validThroughput() / peer.validThroughput()))
            .orElse("-"),
        format("%.2f", figures.p50WaitMillis().median()),
        format("%.1f", figures.p99WaitMillis().median()),
        format("%.1f", figures.maxWaitMillis().median()),
        format("%.2f", figures.fairness().median()),
        sends == null ? "-" : format("%.2f", sends),
        Long.toString(figures.lostUpdates()));
  }

  private static String throughput(Score.Figures figures) {
    return figures.lostUpdates() > 0
        ? "FAILED"
        : format("%,.0f", figures.cyclesPerSecond().median());
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
