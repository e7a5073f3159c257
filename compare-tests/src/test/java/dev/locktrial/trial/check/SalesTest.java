package dev.locktrial.trial.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Histories;
import org.junit.jupiter.api.Test;

class SalesTest {
  @Test
  void aStaleWriteOversellsEverySaleThatItUndid() {
    String history =
        """
        {'t':0,'event':'stock','worker':'trial','plain':10,'fenced':10}
        {'t':1,'event':'wrote','worker':'B','hold':'b1','plain':{'read':10,'outcome':'SOLD'},'fenced':{'read':10,'outcome':'SOLD'}}
        {'t':2,'event':'wrote','worker':'B','hold':'b2','plain':{'read':9,'outcome':'SOLD'},'fenced':{'read':9,'outcome':'SOLD'}}
        {'t':3,'event':'wrote','worker':'A','hold':'a','plain':{'read':10,'outcome':'SOLD'},'fenced':{'read':10,'outcome':'REFUSED'}}
        {'t':4,'event':'stock','worker':'trial','plain':9,'fenced':8}
        """;
    assertThat(Sales.plain(Histories.of(history))).isEqualTo(new Sales(3, 2, 0));
    assertThat(Sales.fenced(Histories.of(history))).isEqualTo(new Sales(2, 0, 1));
  }

  @Test
  void aLostUpdateBehindTheFenceIsCaught() {
    String history =
        """
        {'t':0,'event':'stock','worker':'trial','plain':10,'fenced':10}
        {'t':1,'event':'wrote','worker':'A','hold':'a','plain':{'read':10,'outcome':'SOLD'},'fenced':{'read':10,'outcome':'SOLD'}}
        {'t':2,'event':'wrote','worker':'B','hold':'b','plain':{'read':10,'outcome':'SOLD'},'fenced':{'read':10,'outcome':'SOLD'}}
        {'t':3,'event':'stock','worker':'trial','plain':9,'fenced':9}
        """;
    assertThat(Sales.fenced(Histories.of(history))).isEqualTo(new Sales(2, 1, 0));
  }

  @Test
  void aWriteThatAKilledWorkerNeverReportedIsNoOversell() {
    String history =
        """
        {'t':0,'event':'stock','worker':'trial','plain':10,'fenced':10}
        {'t':1,'event':'killed','worker':'A'}
        {'t':2,'event':'wrote','worker':'B','hold':'b','plain':{'read':9,'outcome':'SOLD'}}
        {'t':3,'event':'stock','worker':'trial','plain':8,'fenced':10}
        """;
    assertThat(Sales.plain(Histories.of(history))).isEqualTo(new Sales(1, 0, 0));
  }

  @Test
  void anUnknownWriteThatNeverHappenedIsNoOversell() {
    String history =
        """
        {'t':0,'event':'stock','worker':'trial','plain':10,'fenced':10}
        {'t':1,'event':'wrote','worker':'A','hold':'a','plain':{'read':10,'outcome':'UNKNOWN'}}
        {'t':2,'event':'wrote','worker':'B','hold':'b','plain':{'read':10,'outcome':'SOLD'}}
        {'t':3,'event':'stock','worker':'trial','plain':9,'fenced':10}
        """;
    assertThat(Sales.plain(Histories.of(history))).isEqualTo(new Sales(1, 0, 0));
  }

  @Test
  void anUnknownWriteThatHappenedDoesNotHideAnOversell() {
    String history =
        """
        {'t':0,'event':'stock','worker':'trial','plain':10,'fenced':10}
        {'t':1,'event':'wrote','worker':'A','hold':'a','plain':{'read':10,'outcome':'UNKNOWN'}}
        {'t':2,'event':'wrote','worker':'B','hold':'b','plain':{'read':9,'outcome':'SOLD'}}
        {'t':3,'event':'wrote','worker':'C','hold':'c','plain':{'read':9,'outcome':'SOLD'}}
        {'t':4,'event':'stock','worker':'trial','plain':8,'fenced':10}
        """;
    assertThat(Sales.plain(Histories.of(history))).isEqualTo(new Sales(2, 1, 0));
  }
}
