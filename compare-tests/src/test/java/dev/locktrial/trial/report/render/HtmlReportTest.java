package dev.locktrial.trial.report.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.bench.BenchResults;
import dev.locktrial.trial.bench.Score;
import dev.locktrial.trial.bench.Spread;
import dev.locktrial.trial.contender.Role;
import dev.locktrial.trial.contender.Workload;
import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.report.result.Cells;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.report.view.ReportPage;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
  private final Results results =
      Cells.run(
          Cells.of("one", "holder-pause", Episodes.PAUSE),
          Cells.of("one", "holder-crash", Episodes.STUCK),
          Cells.of("two", "lagging-failover", Episodes.FORGOTTEN_GRANT),
          Cells.of("two", "failover", Episodes.NOT_APPLICABLE));
  private final String page = new HtmlReport().of(ReportPage.of(results, null));

  @Test
  void everyLinkLeadsWithinThePageAndNothingIsFetched() {
    // Closing a cell goes to an anchor that does not exist, so that the page stays where it is.
    assertThat(Pattern.compile("href=\"(?!#_\")(.)([^\"]*)").matcher(page).results())
        .isNotEmpty()
        .allSatisfy(link -> {
          assertThat(link.group(1)).isEqualTo("#");
          assertThat(page).containsOnlyOnce(" id=\"" + link.group(2) + '"');
        });
    assertThat(page).doesNotContain("src=", "http:", "https:", "@import");
  }

  @Test
  void aTimelineShowsTokensTheFaultTheOverlapAndBothWrites() {
    String timeline =
        page.substring(page.indexOf("<dialog id=\"one/holder-pause\""), page.indexOf("</dialog>"));

    assertThat(timeline)
        .contains(
            ">33<",
            ">34<",
            ">holder-pause on A<",
            "class=\"overlap\"",
            ">lost write<",
            "refused by the fence<");
  }

  @Test
  void aTimelineFollowsALateWriteToTheSecondSale() {
    Results late = Cells.run(Cells.of("one", "delayed-write", Episodes.LATE_WRITE));

    assertThat(new HtmlReport().of(ReportPage.of(late, null)))
        .contains(">delayed write<", ">lost write<", ">sold again<", "from a stock of 99 again");
  }

  @Test
  void aStuckLocksTimelineRunsToTheEndOfTheHistory() {
    assertThat(page).containsOnlyOnce("with no grant since the fault").contains("‹ 9.0 s ›");
  }

  @Test
  void chartsSayWhatNeverHappenedAndWhatCameTooLate() {
    assertThat(page)
        .contains("holder-pause\">2.0 s<", "holder-crash\">never<")
        .contains("holder-pause\">2.1 s ‡<", "lagging-failover\">not told<");
  }

  @Test
  void aCellThatIsJudgedAgainIsDrawnAgain() {
    HtmlReport report = new HtmlReport();
    report.of(ReportPage.of(Cells.run(Cells.of("one", "holder-pause", Episodes.CALM)), null));

    assertThat(report.of(ReportPage.of(results, null))).isEqualTo(page);
  }

  @Test
  void aBenchmarkIsChartedWithOrWithoutATrial() {
    Spread some = new Spread(1234, 1200, 1300);
    Score.Figures figures = new Score.Figures(some, some, some, some, some, null, 0);
    BenchResults bench =
        new BenchResults(
            BenchResults.FORMAT,
            "By hand.",
            Workload.ALL.subList(0, 1),
            List.of(new Score("solo", "redis", "mine", Role.OURS, figures, null)));

    for (ReportPage both : List.of(ReportPage.of(results, bench), ReportPage.of(null, bench))) {
      assertThat(new HtmlReport().of(both)).contains("width: 100.0%", ">1,234<");
      assertThat(MarkdownReport.of(both)).contains("| mine | redis | 1,234 |");
    }
  }
}
