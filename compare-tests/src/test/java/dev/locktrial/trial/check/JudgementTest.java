package dev.locktrial.trial.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Histories;
import org.junit.jupiter.api.Test;

class JudgementTest {
  private static final boolean TOKENS = true;

  @Test
  void aCrashFollowedByAGrantIsSafe() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':1001,'event':'fault','worker':'trial','kind':'holder-crash','hazards':['HOLDER_CRASH'],'target':'A','hold':'a'}
        {'t':1002,'event':'killed','worker':'A'}
        {'t':1003,'event':'struck','worker':'trial'}
        {'t':2000001001,'event':'acquired','worker':'B','hold':'b','token':'22'}
        {'t':2000001002,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.SAFE);
    assertThat(judgement.recoveryMillis()).isEqualTo(2000);
    assertThat(judgement.failsTrial()).isFalse();
  }

  @Test
  void aCrashFollowedByNoGrantIsStuck() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':1001,'event':'fault','worker':'trial','kind':'holder-crash','hazards':['HOLDER_CRASH'],'target':'A','hold':'a'}
        {'t':1002,'event':'killed','worker':'A'}
        {'t':1003,'event':'struck','worker':'trial'}
        {'t':9000,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.STUCK);
    assertThat(judgement.recoveryMillis()).isNull();
  }

  @Test
  void aStaleWriteThatTheFenceRefusedIsSafeWithFencing() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':1001,'event':'fault','worker':'trial','kind':'holder-pause','hazards':['HOLDER_PAUSE'],'target':'A','hold':'a'}
        {'t':1002,'event':'struck','worker':'trial'}
        {'t':1003,'event':'acquired','worker':'B','hold':'b1','token':'22'}
        {'t':1004,'event':'wrote','worker':'B','hold':'b1','plain':{'read':100,'outcome':'SOLD'},'fenced':{'read':100,'outcome':'SOLD'}}
        {'t':1005,'event':'releasing','worker':'B','hold':'b1'}
        {'t':1006,'event':'healing','worker':'trial'}
        {'t':1007,'event':'wrote','worker':'A','hold':'a','plain':{'read':100,'outcome':'SOLD'},'fenced':{'read':100,'outcome':'REFUSED'}}
        {'t':1008,'event':'releasing','worker':'A','hold':'a'}
        {'t':1009,'event':'acquired','worker':'B','hold':'b2','token':'23'}
        {'t':1010,'event':'stock','worker':'trial','plain':99,'fenced':99}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.SAFE_WITH_FENCING);
    assertThat(judgement.oversold()).isEqualTo(1);
    assertThat(judgement.oversoldFenced()).isZero();
  }

  @Test
  void aStaleWriteThatPassedTheFenceIsUnsafe() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':1001,'event':'fault','worker':'trial','kind':'holder-pause','hazards':['HOLDER_PAUSE'],'target':'A','hold':'a'}
        {'t':1002,'event':'struck','worker':'trial'}
        {'t':1003,'event':'acquired','worker':'B','hold':'b1','token':'22'}
        {'t':1004,'event':'wrote','worker':'B','hold':'b1','plain':{'read':100,'outcome':'SOLD'},'fenced':{'read':100,'outcome':'SOLD'}}
        {'t':1005,'event':'releasing','worker':'B','hold':'b1'}
        {'t':1006,'event':'healing','worker':'trial'}
        {'t':1007,'event':'wrote','worker':'A','hold':'a','plain':{'read':100,'outcome':'SOLD'},'fenced':{'read':100,'outcome':'SOLD'}}
        {'t':1008,'event':'releasing','worker':'A','hold':'a'}
        {'t':1009,'event':'acquired','worker':'B','hold':'b2','token':'23'}
        {'t':1010,'event':'stock','worker':'trial','plain':99,'fenced':99}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.UNSAFE);
  }

  @Test
  void aStaleWriteWithNoTokenIsUnsafeAndDoesNotFailTheTrial() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a'}
        {'t':1001,'event':'fault','worker':'trial','kind':'holder-pause','hazards':['HOLDER_PAUSE'],'target':'A','hold':'a'}
        {'t':1002,'event':'struck','worker':'trial'}
        {'t':1003,'event':'acquired','worker':'B','hold':'b1'}
        {'t':1004,'event':'wrote','worker':'B','hold':'b1','plain':{'read':100,'outcome':'SOLD'}}
        {'t':1005,'event':'releasing','worker':'B','hold':'b1'}
        {'t':1006,'event':'healing','worker':'trial'}
        {'t':1007,'event':'wrote','worker':'A','hold':'a','plain':{'read':100,'outcome':'SOLD'}}
        {'t':1008,'event':'releasing','worker':'A','hold':'a'}
        {'t':1009,'event':'acquired','worker':'B','hold':'b2'}
        {'t':1010,'event':'stock','worker':'trial','plain':99,'fenced':100}
        """;
    Judgement judgement = judge(!TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.UNSAFE);
    assertThat(judgement.oversoldFenced()).isNull();
    assertThat(judgement.failsTrial()).isFalse();
  }

  @Test
  void anOverlapAloneIsUnsafeWithNoTokenAndComesBeforeStuck() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a'}
        {'t':1001,'event':'acquired','worker':'B','hold':'b'}
        {'t':1002,'event':'fault','worker':'trial','kind':'holder-crash','hazards':['HOLDER_CRASH'],'target':'A'}
        {'t':1003,'event':'struck','worker':'trial'}
        {'t':1004,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement judgement = judge(!TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.UNSAFE);
  }

  @Test
  void aFaultThatWasNeverSetOffIsInconclusive() {
    String history =
        """
        {'t':1000,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judgement.reason()).contains("no fault");
    assertThat(judgement.failsTrial()).isTrue();
  }

  @Test
  void aFaultThatWasNeverConfirmedIsInconclusive() {
    String history =
        """
        {'t':1000,'event':'fault','worker':'trial','kind':'failover','hazards':['FAILOVER'],'target':'primary'}
        {'t':1001,'event':'acquired','worker':'B','hold':'b','token':'21'}
        {'t':1002,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judgement.reason()).contains("never confirmed");
  }

  @Test
  void aFaultThatCameAfterItsHoldIsInconclusive() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':1001,'event':'releasing','worker':'A','hold':'a'}
        {'t':1002,'event':'fault','worker':'trial','kind':'holder-crash','hazards':['HOLDER_CRASH'],'target':'A','hold':'a'}
        {'t':1003,'event':'struck','worker':'trial'}
        {'t':1004,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judgement.reason()).contains("missed");
  }

  @Test
  void aPausedWorkerThatKeptReportingIsInconclusive() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':1001,'event':'fault','worker':'trial','kind':'holder-pause','hazards':['HOLDER_PAUSE'],'target':'A','hold':'a'}
        {'t':1002,'event':'struck','worker':'trial'}
        {'t':1003,'event':'checked','worker':'A','hold':'a','valid':true}
        {'t':1004,'event':'healing','worker':'trial'}
        {'t':1005,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judgement.reason()).contains("kept running");
  }

  @Test
  void anAbortedScriptIsInconclusiveEvenAfterAnOverlap() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a'}
        {'t':1001,'event':'acquired','worker':'B','hold':'b'}
        {'t':1002,'event':'aborted','worker':'trial','reason':'B died'}
        {'t':1003,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement judgement = judge(!TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judgement.reason()).contains("B died");
  }

  @Test
  void uncountedStockIsInconclusive() {
    String history =
        """
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        """;
    Judgement judgement = judge(TOKENS, history);
    assertThat(judgement.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judgement.reason()).contains("not counted");
  }

  @Test
  void aRunWithoutContentionIsInconclusive() {
    String history =
        """
        {'t':0,'event':'started','worker':'trial','faultPlanned':false,'termMillis':2000}
        {'t':1,'event':'stock','worker':'trial','plain':10,'fenced':10}
        {'t':2,'event':'acquired','worker':'A','hold':'a'}
        {'t':3,'event':'releasing','worker':'A','hold':'a'}
        {'t':4,'event':'stock','worker':'trial','plain':10,'fenced':10}
        """;
    Judgement judgement = Judgement.of(Histories.of(history));
    assertThat(judgement.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judgement.reason()).contains("too little contention");
  }

  @Test
  void aSubjectWithNoSuchPartIsNotApplicable() {
    String history =
        """
        {'t':0,'event':'started','worker':'trial','faultPlanned':true,'termMillis':2000}
        {'t':1,'event':'not-applicable','worker':'trial','reason':'no server'}
        """;
    Judgement judgement = Judgement.of(Histories.of(history));
    assertThat(judgement.verdict()).isEqualTo(Verdict.NOT_APPLICABLE);
    assertThat(judgement.failsTrial()).isFalse();
  }

  @Test
  void aLockIsHeldToTheHazardsThatItDeclaresAndNoOthers() {
    String history =
        """
        {'t':2,'event':'joined','worker':'A','exclusiveThrough':['PARTITION'],'risingTokensThrough':['PARTITION']}
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'22','valid':true}
        {'t':1001,'event':'fault','worker':'trial','kind':'some','hazards':['PARTITION'],'target':'A'}
        {'t':1002,'event':'struck','worker':'trial'}
        {'t':1003,'event':'acquired','worker':'B','hold':'b','token':'21','valid':true}
        {'t':1004,'event':'releasing','worker':'A','hold':'a','valid':true}
        {'t':1005,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    Judgement declared = judge(TOKENS, history);
    Judgement undeclared = judge(TOKENS, history.replace("'hazards':[", "'hazards':['FAILOVER',"));
    assertThat(declared.brokenGuarantees())
        .containsExactly("one valid holder at a time", "rising tokens");
    assertThat(declared.failsTrial()).isTrue();
    assertThat(undeclared.validOverlaps()).isEqualTo(1);
    assertThat(undeclared.failsTrial()).isFalse();
  }

  @Test
  void theFenceIsPromisedUnderEveryHazard() {
    String history =
        """
        {'t':2,'event':'joined','worker':'A','exclusiveThrough':[],'risingTokensThrough':[]}
        {'t':1000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':1001,'event':'fault','worker':'trial','kind':'holder-pause','hazards':['HOLDER_PAUSE'],'target':'A','hold':'a'}
        {'t':1002,'event':'struck','worker':'trial'}
        {'t':1003,'event':'acquired','worker':'B','hold':'b1','token':'22'}
        {'t':1004,'event':'wrote','worker':'B','hold':'b1','plain':{'read':100,'outcome':'SOLD'},'fenced':{'read':100,'outcome':'SOLD'}}
        {'t':1005,'event':'releasing','worker':'B','hold':'b1'}
        {'t':1006,'event':'healing','worker':'trial'}
        {'t':1007,'event':'wrote','worker':'A','hold':'a','plain':{'read':100,'outcome':'SOLD'},'fenced':{'read':100,'outcome':'SOLD'}}
        {'t':1008,'event':'releasing','worker':'A','hold':'a'}
        {'t':1009,'event':'acquired','worker':'B','hold':'b2','token':'23'}
        {'t':1010,'event':'stock','worker':'trial','plain':99,'fenced':99}
        """;
    assertThat(judge(TOKENS, history).brokenGuarantees())
        .containsExactly("no oversell behind the fence");
  }

  @Test
  void aGrantThatSlipsInDoesNotHideTheLongestWait() {
    String history =
        """
        {'t':1000000,'event':'fault','worker':'trial','kind':'failover','hazards':['FAILOVER'],'target':'primary'}
        {'t':2000000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':2000001,'event':'releasing','worker':'A','hold':'a'}
        {'t':5000000,'event':'struck','worker':'trial'}
        {'t':9000000,'event':'acquired','worker':'B','hold':'b','token':'22'}
        {'t':9000001,'event':'stock','worker':'trial','plain':100,'fenced':100}
        """;
    assertThat(judge(TOKENS, history).outages())
        .containsExactly(new Outage("failover", "primary", 1, 4L, null, 1L, 7L));
  }

  @Test
  void aWaitIsNotChargedToTheFaultBeforeItsOwn() {
    String history =
        """
        {'t':1000000,'event':'fault','worker':'trial','kind':'first','hazards':[],'target':'A'}
        {'t':3000000,'event':'acquired','worker':'A','hold':'a','token':'21'}
        {'t':4000000,'event':'fault','worker':'trial','kind':'second','hazards':[],'target':'A'}
        {'t':9000000,'event':'acquired','worker':'B','hold':'b','token':'22'}
        """;
    assertThat(judge(TOKENS, history).outages())
        .extracting(Outage::longestWaitMillis)
        .containsExactly(2L, 5L);
  }

  private static Judgement judge(boolean tokens, String history) {
    return Judgement.of(Histories.afterWarmUp(tokens, true, history));
  }
}
