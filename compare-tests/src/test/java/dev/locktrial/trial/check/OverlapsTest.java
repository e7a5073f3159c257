package dev.locktrial.trial.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Histories;
import org.junit.jupiter.api.Test;

class OverlapsTest {
  @Test
  void aHoldThatBeginsInsideAnotherOverlaps() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a'}
        {'t':2,'event':'acquired','worker':'B','hold':'b'}
        {'t':3,'event':'releasing','worker':'A','hold':'a'}
        {'t':4,'event':'releasing','worker':'B','hold':'b'}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void everyHoldInsideALongOneCounts() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a'}
        {'t':2,'event':'acquired','worker':'B','hold':'b1'}
        {'t':3,'event':'releasing','worker':'B','hold':'b1'}
        {'t':4,'event':'acquired','worker':'B','hold':'b2'}
        {'t':5,'event':'releasing','worker':'B','hold':'b2'}
        {'t':6,'event':'releasing','worker':'A','hold':'a'}
        {'t':7,'event':'acquired','worker':'B','hold':'b3'}
        """;
    assertThat(count(history)).isEqualTo(2);
  }

  @Test
  void twoThreadsOfOneWorkerCanOverlap() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a1'}
        {'t':2,'event':'acquired','worker':'A','hold':'a2'}
        {'t':3,'event':'releasing','worker':'A','hold':'a1'}
        {'t':4,'event':'releasing','worker':'A','hold':'a2'}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void holdsThatBeginTogetherOverlap() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a'}
        {'t':1,'event':'acquired','worker':'B','hold':'b'}
        {'t':2,'event':'releasing','worker':'A','hold':'a'}
        {'t':2,'event':'releasing','worker':'B','hold':'b'}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void equalStampsAreNotAnOverlapInEitherOrder() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a'}
        {'t':2,'event':'acquired','worker':'B','hold':'b'}
        {'t':2,'event':'releasing','worker':'A','hold':'a'}
        {'t':3,'event':'releasing','worker':'B','hold':'b'}
        {'t':3,'event':'acquired','worker':'C','hold':'c'}
        {'t':4,'event':'releasing','worker':'C','hold':'c'}
        """;
    assertThat(count(history)).isZero();
  }

  @Test
  void aKillEndsTheHoldsOfThatWorker() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a'}
        {'t':2,'event':'killed','worker':'A'}
        {'t':3,'event':'acquired','worker':'B','hold':'b'}
        {'t':4,'event':'releasing','worker':'B','hold':'b'}
        """;
    assertThat(count(history)).isZero();
  }

  @Test
  void aKillEndsNobodyElsesHold() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a'}
        {'t':2,'event':'killed','worker':'C'}
        {'t':3,'event':'acquired','worker':'B','hold':'b'}
        {'t':4,'event':'releasing','worker':'B','hold':'b'}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void stampsDecideAndNotTheOrderOfLines() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a'}
        {'t':4,'event':'releasing','worker':'A','hold':'a'}
        {'t':2,'event':'acquired','worker':'B','hold':'b'}
        {'t':3,'event':'releasing','worker':'B','hold':'b'}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  private static long count(String history) {
    return Overlaps.count(Hold.allIn(Histories.of(history)));
  }
}
