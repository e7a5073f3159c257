package dev.locktrial.trial.report.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Episodes;
import dev.locktrial.trial.history.Histories;
import dev.locktrial.trial.history.History;
import dev.locktrial.trial.report.result.Cells;
import org.junit.jupiter.api.Test;

class StoryTest {
  @Test
  void aPausedHoldersWriteIsRefusedByTheFence() {
    assertThat(story(Episodes.PAUSE))
        .isEqualTo(
            "A held the lock when holder-pause struck it. Then, 2.0 s later, B got it too, 100 ms before A learnt of its loss; both sold from a stock of 100, but on the fenced counter A's write was refused. In all, 1 hold began while another was open, and the shop oversold by 1 without fencing and by 0 with it.");
  }

  @Test
  void aPreparatoryFaultIsToldAfterTheMainOne() {
    assertThat(story(Episodes.FORGOTTEN_GRANT))
        .startsWith(
            "A held the lock when lagging-failover struck the primary, following replication-lag. Then, 500 ms later, B got it too, and A had no way to find out; both sold from a stock of 100, so one sale was lost.");
  }

  @Test
  void aDeadHolderKeepsALockThatNeverExpires() {
    assertThat(story(Episodes.STUCK))
        .isEqualTo(
            "A held the lock when holder-crash struck it. It died without releasing. Nobody got the lock after the fault.");
  }

  @Test
  void aFaultAimedAtNoHoldIsFollowedToTheNextGrant() {
    assertThat(story(Episodes.HICCUP))
        .startsWith(
            "While the workers sold, reply-lost struck A. The next grant went to B, 40 ms later.");
  }

  @Test
  void anUnansweredWriteIsBlamedForTheSaleThatItErased() {
    assertThat(story(Episodes.LATE_WRITE))
        .startsWith(
            "A held the lock when delayed-write struck it. Its write got no answer but landed later, after C's sale, and put the stock back, so B sold the same item again. No holds overlapped");
  }

  @Test
  void aGrantThatArrivesExpiredIsNotToldAsTheHoldersLoss() {
    History history =
        Histories.afterWarmUp(
            true,
            true,
            """
            {'t':2000,'event':'fault','worker':'trial','kind':'reply-late','hazards':[],'target':'A'}
            {'t':3000,'event':'struck','worker':'trial'}
            {'t':4000,'event':'acquired','worker':'B','hold':'b','token':'22','valid':true}
            {'t':5000,'event':'acquired','worker':'A','hold':'a','token':'21','since':2500,'valid':false}
            {'t':6000,'event':'releasing','worker':'A','hold':'a','valid':false}
            {'t':7000,'event':'releasing','worker':'B','hold':'b','valid':true}
            {'t':9000,'event':'stock','worker':'trial','plain':100,'fenced':100}
            """);

    assertThat(story(history))
        .contains(
            "B took the lock after reply-late struck A.", "A got it too, but was told at once");
  }

  @Test
  void aHistoryThatProvesNothingTellsOnlyWhy() {
    assertThat(story(Histories.afterWarmUp(true, true, "")))
        .isEqualTo("No verdict: the stock was not counted both before and after.");
  }

  private static String story(History history) {
    return Story.of(Cells.of("any", "any", history));
  }
}
