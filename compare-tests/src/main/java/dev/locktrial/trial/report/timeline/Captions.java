package dev.locktrial.trial.report.timeline;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Excerpt.Stay;
import dev.locktrial.trial.check.InjectedFault;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.Formats;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The moments that a timeline numbers, each with its caption. */
final class Captions {
  private final Excerpt excerpt;
  private final NavigableMap<Long, String> captions = new TreeMap<>();

  private Captions(Excerpt excerpt) {
    this.excerpt = excerpt;
  }

  static NavigableMap<Long, String> of(Excerpt excerpt) {
    Captions steps = new Captions(excerpt);
    excerpt.causes().forEach(steps::tell);
    steps.tellHolder();
    steps.tellNext();
    steps.tellResale();
    return steps.captions;
  }

  /** The fault and its target, unless its own name says what that is. */
  static String name(Event.Fault fault) {
    return fault.kind().startsWith(fault.target())
        ? fault.kind()
        : fault.kind() + " on " + fault.target();
  }

  static String withToken(Stay stay) {
    Long token = stay.acquired().token();
    return token == null ? "" : " with token " + token;
  }

  private void tell(InjectedFault cause) {
    Event.Fault fault = cause.fault();
    add(fault.t(), "The trial sets off " + name(fault) + ".");
    Long struck = cause.struck();
    if (struck != null && TimeScale.isLong(struck - fault.t())) {
      add(struck, "The trial confirms that " + fault.kind() + " has taken effect.");
    }
    Long healing = cause.healing();
    Stay holder = excerpt.holder();
    boolean held =
        holder != null
            && healing != null
            && healing < holder.end()
            && holder.acquired().hold().equals(fault.hold());
    add(
        healing,
        held ? "The trial lets the holder go on." : "The trial ends " + fault.kind() + ".");
  }

  private void tellHolder() {
    Stay holder = excerpt.holder();
    if (holder == null) {
      return;
    }
    add(holder.start(), holder.worker() + " takes the lock" + withToken(holder) + ".");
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
      if (!excerpt.causes().isEmpty()) {
        add(excerpt.end(), "The history ends, with no grant since the fault.");
      }
      return;
    }
    String taker = next.worker();
    String overlap = "";
    if (holder != null && next.start() < holder.end()) {
      boolean sameWorker = taker.equals(holder.worker());
      taker = sameWorker ? "Another thread of " + taker : taker;
      overlap = ", while " + (sameWorker ? "the first" : holder.worker() + "'s") + " hold is open";
    }
    add(next.start(), taker + " takes the lock" + withToken(next) + overlap + ".");
    if (excerpt.clash()) {
      tell(next.wrote());
    }
  }

  private void tellResale() {
    Stay resale = excerpt.resale();
    Event.Wrote wrote = resale == null ? null : resale.wrote();
    if (wrote != null) {
      add(
          wrote.t(),
          "%s sells from a stock of %s again, because the unanswered write has landed."
              .formatted(wrote.worker(), Formats.number(wrote.plain().read())));
    }
  }

  private void tell(Event.@Nullable Wrote wrote) {
    if (wrote == null) {
      return;
    }
    String read = Formats.number(wrote.plain().read());
    String plain =
        switch (wrote.plain().outcome()) {
          case SOLD -> " sells from a stock of " + read;
          case UNKNOWN -> " writes, and gets no answer";
          case SOLD_OUT, REPEATED, REFUSED -> " writes nothing";
        };
    String erases =
        DoubleSale.in(excerpt)
            .filter(harm -> harm.stale().equals(wrote))
            .map(harm ->
                harm.guarded()
                    ? ". Even behind the fence, that repeats " + harm.lost().worker() + "'s sale"
                    : " too, which erases " + harm.lost().worker() + "'s sale")
            .orElse("");
    String fence =
        DoubleSale.isRefused(wrote) ? " On the fenced counter, its write is refused." : "";
    add(wrote.t(), wrote.worker() + plain + erases + "." + fence);
  }

  private void add(@Nullable Long t, String caption) {
    if (t != null) {
      captions.merge(t, caption, (first, second) -> first + " " + second);
    }
  }
}
