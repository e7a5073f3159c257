package dev.locktrial.trial.history;

/** Whole histories of the things that go wrong, shared by the details's and the reports' tests. */
public final class Episodes {
  /** A wakes from a pause and writes after B, and the fence refuses it. */
  public static final History PAUSE =
      Histories.afterWarmUp(
          true,
          true,
          """
          {'t':1000000,'event':'acquired','worker':'A','hold':'a','token':'33','valid':true}
          {'t':2000000,'event':'fault','worker':'trial','kind':'holder-pause','hazards':['HOLDER_PAUSE'],'target':'A','hold':'a'}
          {'t':3000000,'event':'struck','worker':'trial'}
          {'t':2002000000,'event':'acquired','worker':'B','hold':'b','token':'34','valid':true}
          {'t':2003000000,'event':'wrote','worker':'B','hold':'b','plain':{'read':100,'outcome':'SOLD'},'fenced':{'read':100,'outcome':'SOLD'}}
          {'t':2004000000,'event':'releasing','worker':'B','hold':'b','valid':true}
          {'t':2100000000,'event':'healing','worker':'trial'}
          {'t':2101000000,'event':'checked','worker':'A','hold':'a','valid':false}
          {'t':2102000000,'event':'checked','worker':'A','hold':'a','valid':false}
          {'t':2103000000,'event':'wrote','worker':'A','hold':'a','plain':{'read':100,'outcome':'SOLD'},'fenced':{'read':100,'outcome':'REFUSED'}}
          {'t':2104000000,'event':'releasing','worker':'A','hold':'a','valid':false}
          {'t':2200000000,'event':'acquired','worker':'B','hold':'c','token':'35','valid':true}
          {'t':2201000000,'event':'releasing','worker':'B','hold':'c','valid':true}
          {'t':3000000000,'event':'stock','worker':'trial','plain':99,'fenced':99}
          """);

  /** The grant never reached the replica, and the lock has no token and cannot be asked. */
  public static final History FORGOTTEN_GRANT =
      Histories.afterWarmUp(
          false,
          true,
          """
          {'t':500000,'event':'fault','worker':'trial','kind':'replication-lag','hazards':[],'target':'replication'}
          {'t':600000,'event':'struck','worker':'trial'}
          {'t':1000000,'event':'acquired','worker':'A','hold':'a'}
          {'t':2000000,'event':'fault','worker':'trial','kind':'lagging-failover','hazards':[],'target':'the primary','hold':'a'}
          {'t':3000000,'event':'struck','worker':'trial'}
          {'t':502000000,'event':'acquired','worker':'B','hold':'b'}
          {'t':503000000,'event':'wrote','worker':'B','hold':'b','plain':{'read':100,'outcome':'SOLD'}}
          {'t':504000000,'event':'releasing','worker':'B','hold':'b'}
          {'t':505000000,'event':'wrote','worker':'A','hold':'a','plain':{'read':100,'outcome':'SOLD'}}
          {'t':506000000,'event':'releasing','worker':'A','hold':'a'}
          {'t':900000000,'event':'stock','worker':'trial','plain':99,'fenced':100}
          """);

  /** A gives up on its write, which lands after two more sales and puts the stock back to 99. */
  public static final History LATE_WRITE =
      Histories.afterWarmUp(
          false,
          true,
          """
          {'t':1000000,'event':'acquired','worker':'A','hold':'a'}
          {'t':2000000,'event':'fault','worker':'trial','kind':'delayed-write','hazards':[],'target':'A','hold':'a'}
          {'t':3000000,'event':'struck','worker':'trial'}
          {'t':4000000,'event':'wrote','worker':'A','hold':'a','plain':{'read':100,'outcome':'UNKNOWN'}}
          {'t':4100000,'event':'releasing','worker':'A','hold':'a'}
          {'t':5000000,'event':'acquired','worker':'B','hold':'b'}
          {'t':5100000,'event':'wrote','worker':'B','hold':'b','plain':{'read':100,'outcome':'SOLD'}}
          {'t':5200000,'event':'releasing','worker':'B','hold':'b'}
          {'t':6000000,'event':'acquired','worker':'C','hold':'c'}
          {'t':6100000,'event':'wrote','worker':'C','hold':'c','plain':{'read':99,'outcome':'SOLD'}}
          {'t':6200000,'event':'releasing','worker':'C','hold':'c'}
          {'t':7000000,'event':'healing','worker':'trial'}
          {'t':8000000,'event':'acquired','worker':'B','hold':'d'}
          {'t':8100000,'event':'wrote','worker':'B','hold':'d','plain':{'read':99,'outcome':'SOLD'}}
          {'t':8200000,'event':'releasing','worker':'B','hold':'d'}
          {'t':9000000,'event':'stock','worker':'trial','plain':98,'fenced':100}
          """);

  /** A dies holding a lock that never expires. */
  public static final History STUCK =
      Histories.afterWarmUp(
          false,
          true,
          """
          {'t':2,'event':'joined','worker':'idle'}
          {'t':1000000,'event':'acquired','worker':'A','hold':'a'}
          {'t':2000000,'event':'fault','worker':'trial','kind':'holder-crash','hazards':[],'target':'A','hold':'a'}
          {'t':2500000,'event':'killed','worker':'A'}
          {'t':3000000,'event':'struck','worker':'trial'}
          {'t':9000000000,'event':'stock','worker':'trial','plain':100,'fenced':100}
          """);

  /** A fault that is aimed at no hold, and does no harm. */
  public static final History HICCUP =
      Histories.afterWarmUp(
          true,
          true,
          """
          {'t':2000000,'event':'fault','worker':'trial','kind':'reply-lost','hazards':[],'target':'A'}
          {'t':3000000,'event':'struck','worker':'trial'}
          {'t':42000000,'event':'acquired','worker':'B','hold':'b','token':'21','valid':true}
          {'t':43000000,'event':'releasing','worker':'B','hold':'b','valid':true}
          {'t':90000000,'event':'stock','worker':'trial','plain':100,'fenced':100}
          """);

  public static final History CALM =
      Histories.afterWarmUp(
          true, false, "{'t':1000,'event':'stock','worker':'trial','plain':100,'fenced':100}");

  public static final History NOT_APPLICABLE =
      Histories.of("{'t':1,'event':'not-applicable','worker':'trial','reason':'no replicas'}");

  private Episodes() {}
}
