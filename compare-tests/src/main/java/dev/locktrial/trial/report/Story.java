package dev.locktrial.trial.report;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Excerpt.Stay;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.history.Event;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a cell in up to three sentences: what struck whom, what followed, and the totals. */
final class Story {
  private Story() {}

  static String of(CellResult cell) {
    Excerpt excerpt = cell.digest().excerpt();
    if (excerpt == null || cell.judgement().verdict() == Verdict.INCONCLUSIVE) {
      return cell.finding();
    }
    Stay next = excerpt.next();
    List<Event.Fault> faults =
        excerpt.causes().stream()
            .map(Excerpt.Cause::fault)
            .filter(fault -> next == null || fault.t() <= next.start())
            .toList();
    return Stream.of(opening(excerpt, faults), sequel(excerpt, faults), cell.finding())
        .filter(sentence -> !sentence.isEmpty())
        .collect(Collectors.joining(" "));
  }

  private static String opening(Excerpt excerpt, List<Event.Fault> faults) {
    Stay holder = excerpt.holder();
    if (faults.isEmpty()) {
      if (holder == null) {
        return "Nothing was broken while the workers sold.";
      }
      return "%s, %s took the lock%s."
          .formatted(
              excerpt.causes().isEmpty() ? "With no fault at all" : "Even before the fault",
              holder.worker(),
              withToken(holder));
    }
    Event.Fault last = faults.get(faults.size() - 1);
    String struck =
        faults.stream()
            .map(fault -> fault.kind() + " struck " + target(fault, holder))
            .collect(Collectors.joining(" and "));
    if (holder == null) {
      return "While the workers sold, " + struck + ".";
    }
    String pattern =
        holder.start() > last.t()
            ? "%s took the lock%s after %s."
            : holder.end() < last.t()
                ? "%s had held the lock%s before %s."
                : "%s held the lock%s when %s.";
    return pattern.formatted(holder.worker(), withToken(holder), struck);
  }

  private static String target(Event.Fault fault, @Nullable Stay holder) {
    return holder != null && holder.worker().equals(fault.target()) ? "it" : fault.target();
  }

  private static String sequel(Excerpt excerpt, List<Event.Fault> faults) {
    Stay holder = excerpt.holder();
    Stay next = excerpt.next();
    if (next == null) {
      return holder != null && holder.killed() ? "It died without releasing." : "";
    }
    long from = holder == null ? Long.MIN_VALUE : holder.start();
    if (!faults.isEmpty()) {
      from = Math.max(from, faults.get(faults.size() - 1).t());
    }
    String later = Words.nanos(next.start() - from) + " later";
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
              : holder.told() == null
                  ? "Nobody else got it until it was released"
                  : "It was told that it had lost the lock";
      grant = "%s, and the next grant went to %s, %s".formatted(ending, next.worker(), later);
    }
    return grant + Harm.in(excerpt).map(harm -> "; " + harm.clause()).orElse("") + ".";
  }

  private static String notice(Stay holder, Stay next) {
    Long told = holder.told();
    if (!holder.asked()) {
      return "and " + holder.worker() + " had no way to find out";
    }
    if (told == null) {
      return "and " + holder.worker() + " was never told of a loss";
    }
    return told <= next.start()
        ? "when " + holder.worker() + " had been told of its loss but was past its last check"
        : Words.nanos(told - next.start()) + " before " + holder.worker() + " learnt of its loss";
  }

  static String withToken(Stay stay) {
    Long token = stay.acquired().token();
    return token == null ? "" : " with token " + token;
  }
}
