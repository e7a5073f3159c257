package dev.locktrial.trial.check;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.Histories;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ReportDetailsTest {
  private static final long MS = 1_000_000;

  @Test
  void theExcerptCentresOnTheTwoHoldsThatSoldFromOneCount() {
    Excerpt excerpt = excerpt(Episodes.PAUSE);

    assertThat(excerpt.conflict()).isTrue();
    assertThat(id(excerpt.first())).isEqualTo("a");
    assertThat(id(excerpt.next())).isEqualTo("b");
    assertThat(excerpt.holds())
        .extracting(ReportDetailsTest::id)
        .containsExactly("w2-19", "w1-20", "a", "b", "c");
  }

  @Test
  void theExcerptStaysSmallHoweverManyHoldsPassAStalledHolder() {
    List<Event> events = new ArrayList<>();
    events.add(new Event.Acquired(0, "A", "a", null, null, null));
    for (int i = 1; i <= 1000; i++) {
      addHold(events, "B", 10L * i, 10L * i);
    }
    events.add(new Event.Releasing(10_005, "A", "a", null));
    addHold(events, "B", 20_000, 20_000);

    Excerpt excerpt = excerpt(new History(events));

    assertThat(excerpt.holds()).hasSize(4);
    assertThat(excerpt.skipped()).extracting(Excerpt.Skipped::holds).containsExactly(998);
  }

  @Test
  void aWorkerThatHeldNothingStillHasALane() {
    assertThat(excerpt(Episodes.STUCK).workers()).containsExactly("A", "w1", "w2", "idle");
  }

  @Test
  void aHistoryWithNoHoldsHasNoExcerpt() {
    assertThat(ReportDetails.of(Episodes.NOT_APPLICABLE)).isEqualTo(ReportDetails.EMPTY);
  }

  @Test
  void aLossIsNoticedByTheStampAfterTheFirstNo() {
    assertThat(ReportDetails.of(Episodes.PAUSE).loss()).isEqualTo(new LossNotice(2100L, true));
  }

  @Test
  void aLockThatCannotBeAskedNeverTellsOfItsLoss() {
    assertThat(ReportDetails.of(Episodes.FORGOTTEN_GRANT).loss())
        .isEqualTo(new LossNotice(null, true));
  }

  @Test
  void aDeadHolderHasNoLossToNotice() {
    History history =
        Histories.of(
            """
            {'t':1,'event':'acquired','worker':'A','hold':'a'}
            {'t':2,'event':'fault','worker':'trial','kind':'holder-crash','hazards':[],'target':'A','hold':'a'}
            {'t':3,'event':'acquired','worker':'B','hold':'b'}
            {'t':4,'event':'killed','worker':'A'}
            """);

    assertThat(ReportDetails.of(history).loss()).isNull();
  }

  @Test
  void aGrantThatPassesAnEarlierRequestIsOutOfOrderUnlessTheyNearlyTie() {
    List<Event> events = new ArrayList<>();
    addHold(events, "A", 0, MS);
    addHold(events, "B", 0, 2 * MS);
    addHold(events, "A", 50 * MS, 60 * MS);
    addHold(events, "B", 10 * MS, 70 * MS);
    addHold(events, "A", 81 * MS, 90 * MS);
    addHold(events, "B", 80 * MS, 95 * MS);

    assertThat(ReportDetails.of(new History(events)).fairness()).isEqualTo(new Fairness(4, 3));
  }

  @Test
  void aLockThatExcludesNobodyIsNotCalledFair() {
    List<Event> events = new ArrayList<>(Episodes.CALM.events());
    events.add(new Event.Acquired(5, "A", "never-released", null, 4L, null));

    assertThat(ReportDetails.of(new History(events)).fairness()).isEqualTo(Fairness.UNMEASURED);
  }

  private static void addHold(List<Event> events, String worker, long asked, long granted) {
    events.add(new Event.Acquired(granted, worker, worker + granted, null, asked, null));
    events.add(new Event.Releasing(granted + 1, worker, worker + granted, null));
  }

  private static Excerpt excerpt(History history) {
    return requireNonNull(ReportDetails.of(history).excerpt());
  }

  private static String id(@Nullable Hold hold) {
    return requireNonNull(hold).id();
  }
}
