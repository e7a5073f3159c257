package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a report needs from a history besides its {@link Judgement}. It stays small however long the
 * history is, so a run keeps one for each cell and reads no history twice.
 *
 * @param setup null if the history does not say how the cell was set up
 * @param excerpt null if nobody ever held the lock, or the fault did not apply
 * @param loss the slowest notice, or null if no holder that a fault was aimed at lost its lock
 */
public record ReportDetails(
    Event.@Nullable Setup setup,
    @Nullable Excerpt excerpt,
    @Nullable LossNotice loss,
    Fairness fairness) {

  /** For a history that could not be read. */
  public static final ReportDetails EMPTY =
      new ReportDetails(null, null, null, Fairness.UNMEASURED);

  public static ReportDetails of(History history) {
    Event.Setup setup = history.all(Event.Setup.class).stream().findFirst().orElse(null);
    if (!history.all(Event.NotApplicable.class).isEmpty()) {
      return new ReportDetails(setup, null, null, Fairness.UNMEASURED);
    }
    List<Hold> holds = Hold.allIn(history);
    List<InjectedFault> faults = InjectedFault.allIn(history);
    return new ReportDetails(
        setup,
        holds.isEmpty() ? null : new ExcerptSelector(history, holds, faults).excerpt(),
        LossNotice.slowest(holds, faults).orElse(null),
        Fairness.of(holds, faults));
  }
}
