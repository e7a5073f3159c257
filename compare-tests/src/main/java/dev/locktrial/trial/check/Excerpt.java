package dev.locktrial.trial.check;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The few holds that show what happened in a history, however long it is.
 *
 * @param first the earlier of two holds in conflict, or else the one that a fault was aimed at
 * @param next the later of the two, or else the first grant after the fault
 * @param resale set if the first hold's write landed late and erased the next one's sale: the hold
 *     that then sold the same item again
 * @param conflict whether the first and the next overlapped or spoilt each other's sale
 * @param end the history's last timestamp
 */
public record Excerpt(
    List<String> workers,
    List<Hold> holds,
    List<Skipped> skipped,
    List<InjectedFault> faults,
    @Nullable Hold first,
    @Nullable Hold next,
    @Nullable Hold resale,
    boolean conflict,
    long end) {

  /** A run of holds that are left out, from the first one's start to the last one's. */
  public record Skipped(long from, long to, int holds) {}
}
