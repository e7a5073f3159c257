package dev.locktrial.trial.report;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Excerpt.Stay;
import dev.locktrial.trial.history.Event;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The moments that a timeline numbers, each with its caption. */
final class Steps {
  private final Excerpt excerpt;
  private final NavigableMap<Long, String> captions = new TreeMap<>();

  private Steps(Excerpt excerpt) {
    this.excerpt = excerpt;
  }

  static NavigableMap<Long, String> of(Excerpt excerpt) {
    Steps steps = new Steps(excerpt);
    excerpt.causes().forEach(steps::tell);
    steps.tellHolder();
    steps.tellNext();
    return steps.captions;
  }

  private void tell(Excerpt.Cause cause) {
    Event.Fault fault = cause.fault();
    add(fault.t(), "The trial sets off " + fault.kind() + " on " + fault.target() + ".");
    Long struck = cause.struck();
    if (struck != null && TimeScale.isLong(struck - fault.t())) {
      add(struck, "The trial confirms that " + fault.kind() + " has taken effect.");
    }
    add(
        cause.healing(),
        fault.hold() == null
            ? "The trial undoes " + fault.kind() + "."
            : "The trial lets the holder go on.");
  }

  private void tellHolder() {
    Stay holder = excerpt.holder();
    if (holder == null) {
      return;
    }
    add(holder.start(), holder.worker() + " takes the lock" + Story.withToken(holder) + ".");
    add(holder.told(), holder.worker() + " has been told that it lost the lock.");
    tell(holder.wrote());
    if (holder.killed()) {
      add(holder.end(), holder.worker() + " dies holding the lock.");
    }
  }

  private void tellNext() {
    Stay holder = excerpt.holder();
    Stay next = excerpt.next();
    if (next == null) {
      return;
    }
    String overlap =
        holder != null && next.start() < holder.end()
            ? ", while " + holder.worker() + "'s hold is open"
            : "";
    add(next.start(), next.worker() + " takes the lock" + Story.withToken(next) + overlap + ".");
    if (excerpt.clash()) {
      tell(next.wrote());
    }
  }

  private void tell(Event.@Nullable Wrote wrote) {
    if (wrote == null) {
      return;
    }
    String read = Words.number(wrote.plain().read());
    String plain =
        switch (wrote.plain().outcome()) {
          case SOLD -> " sells from a stock of " + read;
          case UNKNOWN -> " writes, and gets no answer";
          case SOLD_OUT, REFUSED -> " writes nothing";
        };
    String erases =
        Harm.in(excerpt)
            .filter(harm -> harm.stale().equals(wrote))
            .map(
                harm ->
                    harm.guarded()
                        ? ". Even behind the fence, that repeats "
                            + harm.lost().worker()
                            + "'s sale"
                        : " too, which erases " + harm.lost().worker() + "'s sale")
            .orElse("");
    String fence = Harm.isRefused(wrote) ? " On the fenced counter, its write is refused." : "";
    add(wrote.t(), wrote.worker() + plain + erases + "." + fence);
  }

  private void add(@Nullable Long t, String caption) {
    if (t != null) {
      captions.merge(t, caption, (first, second) -> first + " " + second);
    }
  }
}
