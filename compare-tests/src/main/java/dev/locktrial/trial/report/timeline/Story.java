package dev.locktrial.trial.report.timeline;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Hold;
import dev.locktrial.trial.check.InjectedFault;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Formats;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes a cell in up to three sentences: the fault, what followed, and the totals. */
public final class Story {
  private Story() {}

  public static String of(CellResult cell) {
    Excerpt excerpt = cell.details().excerpt();
    if (excerpt == null || cell.judgement().verdict() == Verdict.INCONCLUSIVE) {
      return cell.finding();
    }
    Hold next = excerpt.next();
    List<Event.Fault> faults =
        excerpt.faults().stream()
            .map(InjectedFault::event)
            .filter(fault -> next == null || fault.t() <= next.start())
            .toList();
    return Stream.of(opening(excerpt, faults), outcome(excerpt, faults), totals(cell))
        .filter(sentence -> !sentence.isEmpty())
        .collect(Collectors.joining(" "));
  }

  /** Avoids starting with a digit, which would read as part of a number in the sentence before. */
  private static String totals(CellResult cell) {
    String finding = cell.finding();
    return Character.isDigit(finding.charAt(0)) ? "In all, " + finding : finding;
  }

  private static String opening(Excerpt excerpt, List<Event.Fault> faults) {
    Hold holder = excerpt.first();
    if (faults.isEmpty()) {
      if (holder == null) {
        return "Nothing was broken while the workers sold.";
      }
      return "%s, %s took the lock."
          .formatted(
              excerpt.faults().isEmpty() ? "With no fault at all" : "Before any fault",
              holder.worker());
    }
    Event.Fault last = faults.getLast();
    String struck =
        last.kind()
            + " struck "
            + target(last, holder)
            + following(faults.subList(0, faults.size() - 1));
    if (holder == null) {
      return "While the workers sold, " + struck + ".";
    }
    String pattern =
        holder.start() > last.t()
            ? "%s took the lock after %s."
            : holder.end() < last.t()
                ? "%s had held the lock before %s."
                : "%s held the lock when %s.";
    return pattern.formatted(holder.worker(), struck);
  }

  private static String following(List<Event.Fault> earlier) {
    return earlier.isEmpty()
        ? ""
        : earlier.stream()
            .map(Event.Fault::kind)
            .collect(Collectors.joining(" and ", ", following ", ""));
  }

  private static String target(Event.Fault fault, @Nullable Hold holder) {
    return holder != null && holder.worker().equals(fault.target()) ? "it" : fault.target();
  }

  private static String outcome(Excerpt excerpt, List<Event.Fault> faults) {
    Hold holder = excerpt.first();
    Hold next = excerpt.next();
    if (next == null) {
      return holder != null && holder.killed() ? "It died without releasing." : "";
    }
    Hold resale = excerpt.resale();
    if (resale != null) {
      return "Its write got no answer but landed later, after %s's sale, and put the stock back, so %s sold the same item again."
          .formatted(next.worker(), resale.worker());
    }
    long from = holder == null ? Long.MIN_VALUE : holder.start();
    if (!faults.isEmpty()) {
      from = Math.max(from, faults.getLast().t());
    }
    String later = Formats.nanos(next.start() - from) + " later";
    if (holder == null) {
      return "The next grant went to " + next.worker() + ", " + later + ".";
    }
    String other =
        (next.worker().equals(holder.worker()) ? "another thread of " : "") + next.worker();
    String grant;
    if (next.start() < holder.end()) {
      grant = "Then, %s, %s got it too, %s".formatted(later, other, notice(holder, next));
    } else {
      String ending =
          holder.killed()
              ? "It died without releasing"
              : holder.toldOfLoss() == null
                  ? "Nobody else got the lock until it was released"
                  : "It was told that it had lost the lock";
      grant = "%s, and the next grant went to %s, %s".formatted(ending, next.worker(), later);
    }
    return grant + DoubleSale.in(excerpt).map(sale -> "; " + sale.clause()).orElse("") + ".";
  }

  private static String notice(Hold holder, Hold next) {
    Long told = holder.toldOfLoss();
    String name = holder.worker().equals(next.worker()) ? "the first" : holder.worker();
    if (Boolean.FALSE.equals(next.acquired().valid())) {
      return "but was told at once that its grant had run out";
    }
    if (holder.checks().isEmpty()) {
      return "and " + name + " had no way to find out";
    }
    if (told == null) {
      return "and " + name + " was not told of a loss while it held";
    }
    return told <= next.start()
        ? "when " + name + " had been told of its loss but was past its last check"
        : Formats.nanos(told - next.start()) + " before " + name + " learnt of its loss";
  }
}
