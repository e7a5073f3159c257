package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The time that a worker had the lock: from the return of its acquire until it calls release, it is
 * killed or the history ends.
 *
 * @param killed whether it ended because its worker was killed
 * @param checks what the lock said about its validity, in order; empty if it cannot be asked
 * @param wrote the purchase made during it, if any
 */
public record Hold(
    Event.Acquired acquired,
    long end,
    boolean killed,
    List<Check> checks,
    Event.@Nullable Wrote wrote) {
  /** The answer to a validity check. The lock was asked after {@code t}. */
  public record Check(long t, boolean valid) {}

  public String id() {
    return acquired.hold();
  }

  public String worker() {
    return acquired.worker();
  }

  public @Nullable Long token() {
    return acquired.token();
  }

  public long start() {
    return acquired.t();
  }

  /**
   * A time by which the holder knew that it had lost the lock, or null if it was never told. A
   * check is stamped before the lock is asked, and the answer can take seconds. So this is the
   * timestamp that follows the first failed check.
   */
  public @Nullable Long toldOfLoss() {
    for (int i = 0; i < checks.size(); i++) {
      if (!checks.get(i).valid()) {
        return i + 1 < checks.size() ? checks.get(i + 1).t() : end;
      }
    }
    return null;
  }

  /** When the acquire was called. */
  long askedAt() {
    return Objects.requireNonNullElse(acquired.since(), start());
  }

  boolean reads() {
    return Boolean.TRUE.equals(acquired.reads());
  }

  /** How many holds began no later than {@code t}, which is also the index of the next one. */
  static int startedBy(List<Hold> holds, long t) {
    return History.countUpTo(holds, Hold::start, t);
  }

  /** Every hold, ordered by start and then by end. */
  static List<Hold> allIn(History history) {
    Set<Event.Killed> kills = new HashSet<>(history.all(Event.Killed.class));
    Map<String, Event.Wrote> writes = new HashMap<>();
    history.all(Event.Wrote.class).forEach(wrote -> writes.put(wrote.hold(), wrote));
    Map<String, Open> open = new HashMap<>();
    List<Hold> holds = new ArrayList<>();
    ObjLongConsumer<String> close =
        (id, t) -> {
          if (open.remove(id) instanceof Open(Event.Acquired acquired, List<Check> checks)) {
            boolean killed = kills.contains(new Event.Killed(t, acquired.worker()));
            holds.add(new Hold(acquired, t, killed, checks, writes.get(id)));
          }
        };
    for (Event event : history.events()) {
      switch (event) {
        case Event.Acquired acquired -> {
          open.put(acquired.hold(), new Open(acquired, new ArrayList<>(3)));
          addCheck(open, acquired, acquired.valid());
        }
        case Event.Checked checked -> addCheck(open, checked, checked.valid());
        case Event.Releasing releasing -> {
          addCheck(open, releasing, releasing.valid());
          close.accept(releasing.hold(), releasing.t());
        }
        case Event.Killed(long t, String worker) ->
            List.copyOf(open.values()).stream()
                .filter(hold -> hold.acquired.worker().equals(worker))
                .forEach(hold -> close.accept(hold.acquired.hold(), t));
        default -> {}
      }
    }
    List.copyOf(open.keySet()).forEach(id -> close.accept(id, history.events().getLast().t()));
    holds.sort(Comparator.comparingLong(Hold::start).thenComparingLong(Hold::end));
    return holds;
  }

  private record Open(Event.Acquired acquired, List<Check> checks) {}

  private static void addCheck(
      Map<String, Open> open, Event.OfHold event, @Nullable Boolean valid) {
    Open hold = open.get(event.hold());
    if (hold != null && valid != null) {
      hold.checks.add(new Check(event.t(), valid));
    }
  }
}
