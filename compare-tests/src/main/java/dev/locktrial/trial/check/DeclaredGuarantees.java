package dev.locktrial.trial.check;

import dev.locktrial.Hazard;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What the lock declares for the hazards of all the faults in a history.
 *
 * @param declared whether it declares anything at all
 */
record DeclaredGuarantees(boolean exclusive, boolean risingTokens, boolean declared) {
  static DeclaredGuarantees in(History history) {
    Set<Hazard> hazards = EnumSet.noneOf(Hazard.class);
    history.all(Event.Fault.class).forEach(fault -> hazards.addAll(fault.hazards()));
    for (Event.Joined joined : history.all(Event.Joined.class)) {
      Set<Hazard> exclusive = joined.exclusiveThrough();
      Set<Hazard> rising = joined.risingTokensThrough();
      if (exclusive != null && rising != null) {
        // The other guarantees hold under every hazard: the fence guard works even if a token
        // repeats.
        return new DeclaredGuarantees(
            exclusive.containsAll(hazards), rising.containsAll(hazards), true);
      }
    }
    return new DeclaredGuarantees(false, false, false);
  }

  /** Each guarantee that the figures contradict, in words. */
  List<String> brokenBy(
      long validOverlaps,
      long tokenRegressions,
      long oversoldFenced,
      QueueOrder order,
      LatchOpenings latches) {
    List<String> broken = new ArrayList<>();
    if (exclusive && validOverlaps > 0) {
      broken.add("one valid holder at a time");
    }
    if (risingTokens && tokenRegressions > 0) {
      broken.add("rising tokens");
    }
    if (declared && oversoldFenced > 0) {
      broken.add("no oversell behind the fence");
    }
    if (declared && order.outOfOrder() > 0) {
      broken.add("first come, first served");
    }
    if (declared && latches.early() > 0) {
      broken.add("a latch that opens only at its last arrival");
    }
    return broken;
  }
}
