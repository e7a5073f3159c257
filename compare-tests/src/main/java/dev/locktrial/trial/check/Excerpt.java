package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The few holds that show what happened, out of a history of any length. Times are the history's.
 *
 * @param holder the earlier of two holds that clashed, or else the one that a fault was aimed at
 * @param next the hold that clashed with it, or else the first grant after the fault
 * @param resale if the holder's unanswered write landed late and erased the next one's sale, the
 *     hold that then sold from the same count
 * @param clash whether the holder and the next got in each other's way
 * @param end the history's last stamp
 */
public record Excerpt(
    List<String> workers,
    List<Stay> stays,
    List<Skipped> skipped,
    List<InjectedFault> causes,
    @Nullable Stay holder,
    @Nullable Stay next,
    @Nullable Stay resale,
    boolean clash,
    long end) {

  /**
   * One hold.
   *
   * @param killed whether it ended with its worker
   * @param told by when the lock had told it of a loss
   * @param asked whether the lock can be asked about its validity
   */
  public record Stay(
      Event.Acquired acquired,
      long end,
      boolean killed,
      @Nullable Long told,
      boolean asked,
      Event.@Nullable Wrote wrote) {
    public long start() {
      return acquired.t();
    }

    public String worker() {
      return acquired.worker();
    }
  }

  /** A run of holds that are left out, from the first one's start to the last one's. */
  public record Skipped(long from, long to, int holds) {}
}
