package dev.locktrial.trial.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Histories;
import org.junit.jupiter.api.Test;

class TokenRegressionsTest {
  @Test
  void aValidHoldWithALowerTokenIsCaughtHoweverLongItWaited() {
    String history =
        """
        {'t':2,'event':'acquired','worker':'A','hold':'a','token':'7','since':1,'valid':true}
        {'t':3,'event':'releasing','worker':'A','hold':'a'}
        {'t':4,'event':'acquired','worker':'B','hold':'b','token':'6','since':0,'valid':true}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void aRepeatedTokenIsCaughtEvenOnALostHold() {
    String history =
        """
        {'t':2,'event':'acquired','worker':'A','hold':'a','token':'7','since':1,'valid':true}
        {'t':4,'event':'acquired','worker':'B','hold':'b','token':'7','since':0,'valid':false}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void everyTokenBelowTheHighestCounts() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a','token':'9','valid':true}
        {'t':2,'event':'acquired','worker':'B','hold':'b','token':'1','valid':true}
        {'t':3,'event':'acquired','worker':'C','hold':'c','token':'2','valid':true}
        {'t':4,'event':'acquired','worker':'D','hold':'d','token':'10','valid':true}
        """;
    assertThat(count(history)).isEqualTo(2);
  }

  @Test
  void aLostHoldThatAskedAfterAHigherTokenIsCaught() {
    String history =
        """
        {'t':2,'event':'acquired','worker':'A','hold':'a','token':'7','since':1,'valid':true}
        {'t':4,'event':'acquired','worker':'B','hold':'b','token':'6','since':3,'valid':false}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void aGrantThatWasOvertakenBeforeItsStampIsNoRegression() {
    String history =
        """
        {'t':2,'event':'acquired','worker':'B','hold':'b','token':'7','since':1,'valid':true}
        {'t':3,'event':'releasing','worker':'B','hold':'b'}
        {'t':4,'event':'acquired','worker':'A','hold':'a','token':'6','since':0,'valid':false}
        """;
    assertThat(count(history)).isZero();
  }

  @Test
  void aLockThatCannotBeAskedMayHaveBeenOvertaken() {
    String history =
        """
        {'t':2,'event':'acquired','worker':'B','hold':'b','token':'7','since':1}
        {'t':4,'event':'acquired','worker':'A','hold':'a','token':'6','since':0}
        """;
    assertThat(count(history)).isZero();
  }

  @Test
  void equalStampsGiveNoOrder() {
    String history =
        """
        {'t':2,'event':'acquired','worker':'A','hold':'a','token':'7','valid':true}
        {'t':2,'event':'acquired','worker':'B','hold':'b','token':'6','valid':true}
        """;
    assertThat(count(history)).isZero();
  }

  @Test
  void tokensAreExactBeyondWhatADoubleHolds() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a','token':'9007199254740992','valid':true}
        {'t':2,'event':'acquired','worker':'B','hold':'b','token':'9007199254740993','valid':true}
        """;
    assertThat(count(history)).isZero();
  }

  private static long count(String history) {
    return TokenRegressions.count(Hold.allIn(Histories.of(history)));
  }
}
