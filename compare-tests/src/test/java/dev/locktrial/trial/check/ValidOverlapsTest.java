package dev.locktrial.trial.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Histories;
import org.junit.jupiter.api.Test;

class ValidOverlapsTest {
  @Test
  void aHolderThatIsStillToldYesAfterASuccessorBeganIsCaught() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a','valid':true}
        {'t':2,'event':'acquired','worker':'B','hold':'b','valid':true}
        {'t':3,'event':'checked','worker':'A','hold':'a','valid':true}
        {'t':4,'event':'releasing','worker':'B','hold':'b','valid':true}
        {'t':5,'event':'releasing','worker':'A','hold':'a','valid':false}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void aLockThatLiesAfterAPauseIsCaughtThoughItsSuccessorHasGone() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a','valid':true}
        {'t':2,'event':'acquired','worker':'B','hold':'b','valid':true}
        {'t':3,'event':'releasing','worker':'B','hold':'b','valid':true}
        {'t':9,'event':'releasing','worker':'A','hold':'a','valid':true}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void aLockThatSaysYesAgainAfterANoIsCaught() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a','valid':true}
        {'t':2,'event':'checked','worker':'A','hold':'a','valid':false}
        {'t':3,'event':'acquired','worker':'B','hold':'b','valid':true}
        {'t':4,'event':'checked','worker':'A','hold':'a','valid':true}
        {'t':5,'event':'checked','worker':'A','hold':'a','valid':true}
        {'t':6,'event':'releasing','worker':'B','hold':'b','valid':true}
        {'t':7,'event':'releasing','worker':'A','hold':'a','valid':false}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void aLockThatCannotBeAskedLeavesBothHoldersBelievingIt() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a'}
        {'t':2,'event':'acquired','worker':'B','hold':'b'}
        {'t':3,'event':'releasing','worker':'B','hold':'b'}
        {'t':4,'event':'releasing','worker':'A','hold':'a'}
        """;
    assertThat(count(history)).isEqualTo(1);
  }

  @Test
  void aHolderWhoseLastYesCameBeforeTheSuccessorIsNotBlamed() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a','valid':true}
        {'t':2,'event':'checked','worker':'A','hold':'a','valid':true}
        {'t':3,'event':'acquired','worker':'B','hold':'b','valid':true}
        {'t':4,'event':'releasing','worker':'B','hold':'b','valid':true}
        {'t':5,'event':'checked','worker':'A','hold':'a','valid':false}
        {'t':6,'event':'releasing','worker':'A','hold':'a','valid':false}
        """;
    assertThat(count(history)).isZero();
  }

  @Test
  void aHoldThatWasAlreadyLostWhenItWasStampedIsNotBlamed() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'B','hold':'b','valid':true}
        {'t':2,'event':'acquired','worker':'A','hold':'a','valid':false}
        {'t':3,'event':'releasing','worker':'A','hold':'a','valid':false}
        {'t':4,'event':'releasing','worker':'B','hold':'b','valid':true}
        """;
    assertThat(count(history)).isZero();
  }

  @Test
  void aNoIsNotBridgedByALaterYes() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a','valid':true}
        {'t':2,'event':'checked','worker':'A','hold':'a','valid':false}
        {'t':3,'event':'acquired','worker':'B','hold':'b','valid':true}
        {'t':4,'event':'releasing','worker':'B','hold':'b','valid':true}
        {'t':5,'event':'checked','worker':'A','hold':'a','valid':true}
        {'t':6,'event':'releasing','worker':'A','hold':'a','valid':true}
        """;
    assertThat(count(history)).isZero();
  }

  @Test
  void equalStampsAreNotTheSameMoment() {
    String history =
        """
        {'t':1,'event':'acquired','worker':'A','hold':'a','valid':true}
        {'t':2,'event':'checked','worker':'A','hold':'a','valid':true}
        {'t':2,'event':'acquired','worker':'B','hold':'b','valid':true}
        {'t':3,'event':'releasing','worker':'B','hold':'b','valid':true}
        {'t':4,'event':'releasing','worker':'A','hold':'a','valid':false}
        """;
    assertThat(count(history)).isZero();
  }

  private static long count(String history) {
    return ValidOverlaps.count(Hold.allIn(Histories.of(history)));
  }
}
