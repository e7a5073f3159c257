package dev.locktrial.trial.report.timeline;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Hold;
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
    Captions all = new Captions(excerpt);
    excerpt.faults().forEach(all::describe);
    all.describeFirst();
    all.describeNext();
    all.describeResale();
    return all.captions;
  }

  /** Names the fault and its target, unless the fault's name already begins with the target. */
  static String name(Event.Fault fault) {
    return fault.kind().startsWith(fault.target())
        ? fault.kind()
        : fault.kind() + " on " + fault.target();
  }

  static String withToken(Hold hold) {
    Long token = hold.token();
    return token == null ? "" : " with token " + token;
  }

  private void describe(InjectedFault injected) {
    Event.Fault fault = injected.event();
    add(fault.t(), "The trial sets off " + name(fault) + ".");
    Long confirmed = injected.confirmed();
    if (confirmed != null && TimeScale.isLong(confirmed - fault.t())) {
      add(confirmed, "The trial confirms that " + fault.kind() + " has taken effect.");
    }
    Long healing = injected.healing();
    Hold holder = excerpt.first();
    boolean held =
        holder != null
            && healing != null
            && healing < holder.end()
            && holder.id().equals(fault.hold());
    add(
        healing,
        held ? "The trial lets the holder go on." : "The trial ends " + fault.kind() + ".");
  }

  private void describeFirst() {
    Hold holder = excerpt.first();
    if (holder == null) {
      return;
    }
    add(holder.start(), holder.worker() + " takes the lock" + withToken(holder) + ".");
    add(holder.toldOfLoss(), holder.worker() + " has been told that it lost the lock.");
    describe(holder.wrote());
    if (holder.killed()) {
      add(holder.end(), holder.worker() + " dies holding the lock.");
    }
  }

  private void describeNext() {
    Hold holder = excerpt.first();
    Hold next = excerpt.next();
    if (next == null) {
      if (!excerpt.faults().isEmpty()) {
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
    if (excerpt.conflict()) {
      describe(next.wrote());
    }
  }

  private void describeResale() {
    Hold resale = excerpt.resale();
    Event.Wrote wrote = resale == null ? null : resale.wrote();
    if (wrote != null) {
      add(
          wrote.t(),
          "%s sells from a stock of %s again, because the unanswered write has landed."
              .formatted(wrote.worker(), Formats.number(wrote.plain().read())));
    }
  }

  private void describe(Event.@Nullable Wrote wrote) {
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
            .filter(sale -> sale.stale().equals(wrote))
            .map(sale ->
                sale.fenced()
                    ? ". Even behind the fence, that repeats " + sale.lost().worker() + "'s sale"
                    : " too, which erases " + sale.lost().worker() + "'s sale")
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
