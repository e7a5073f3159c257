package dev.locktrial.trial.report.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.history.Histories;
import dev.locktrial.trial.history.History;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Cells;
import dev.locktrial.trial.report.result.Results;
import org.junit.jupiter.api.Test;

class ChooserTest {
  private static final String FAILOVER = "Survives failover";

  @Test
  void aRequirementIsAsGoodAsItsWorstFault() {
    assertThat(failover(Episodes.HICCUP, Episodes.HICCUP).standing()).isEqualTo("passed");
    assertThat(failover(Episodes.HICCUP, Episodes.PAUSE).standing()).isEqualTo("fenced");
    assertThat(failover(Episodes.STUCK, Episodes.PAUSE).standing()).isEqualTo("failed");
  }

  @Test
  void aReplyLinksToTheCellThatDecidedIt() {
    assertThat(failover(Episodes.HICCUP, Episodes.FORGOTTEN_GRANT).link())
        .isEqualTo("mine/lagging-failover");
  }

  @Test
  void aFaultThatDoesNotApplyNeitherPassesNorFails() {
    assertThat(failover(Episodes.HICCUP, Episodes.NOT_APPLICABLE).standing()).isEqualTo("passed");
    assertThat(failover(Episodes.NOT_APPLICABLE, Episodes.NOT_APPLICABLE).standing())
        .isEqualTo("untested");
  }

  @Test
  void aFaultThatWasNotRunOrHadNoVerdictIsNeverPassed() {
    Results half = Cells.run(Cells.of("mine", "failover", Episodes.HICCUP));

    assertThat(reply(half, FAILOVER).standing()).isEqualTo("untested");
    assertThat(failover(Episodes.HICCUP, Histories.afterWarmUp(true, true, "")).standing())
        .isEqualTo("untested");
  }

  @Test
  void anUnknownFaultBecomesARequirementOfItsOwn() {
    Results results = Cells.run(Cells.of("mine", "meteor", Episodes.STUCK));

    assertThat(reply(results, "Survives meteor").standing()).isEqualTo("failed");
  }

  @Test
  void fairnessNeedsEnoughGrants() {
    CellResult calm = Cells.of("mine", "none", Episodes.CALM);
    CellResult hiccup = Cells.of("mine", "reply-lost", Episodes.HICCUP);

    assertThat(reply(Cells.run(calm), "Is fair").standing()).isEqualTo("untested");
    assertThat(reply(Cells.run(calm, hiccup), "Is fair").text()).isEqualTo("100%");
  }

  @Test
  void storesComeFromHistoriesAndNotFromNames() {
    Results results =
        Cells.run(
            Cells.of("zookeeper", "none", Cells.setUp(Episodes.CALM, "", "2 s")),
            Cells.of("postgres", "none", Episodes.CALM));

    assertThat(Chooser.of(results).stores()).containsExactly("Redis");
    assertThat(Chooser.of(results).candidates())
        .extracting(Chooser.Candidate::store)
        .containsExactly("Redis", "");
  }

  private static Chooser.Reply failover(History clean, History lagging) {
    return reply(
        Cells.run(
            Cells.of("mine", "failover", clean), Cells.of("mine", "lagging-failover", lagging)),
        FAILOVER);
  }

  private static Chooser.Reply reply(Results results, String question) {
    Chooser chooser = Chooser.of(results);
    int index = chooser.questions().stream().map(Chooser.Question::name).toList().indexOf(question);
    return chooser.candidates().get(0).replies().get(index);
  }
}
