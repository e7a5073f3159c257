package dev.locktrial.trial.report.timeline;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Excerpt.Skipped;
import dev.locktrial.trial.check.Hold;
import dev.locktrial.trial.check.InjectedFault;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.Formats;
import dev.locktrial.trial.report.timeline.TimeScale.Span;
import dev.locktrial.trial.report.timeline.Timeline.Box;
import dev.locktrial.trial.report.timeline.Timeline.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;

/** Draws an excerpt: a lane for each fault, one for each worker, and one for the holds left out. */
public final class TimelineLayout {
  private static final int LEFT = 64;
  private static final int RIGHT = 24;
  private static final int LEAST_WIDTH = 860;
  private static final int TOP = 26;
  private static final int ROW = 42;
  private static final int BAR = 20;
  private static final int INSET = 6;
  private static final int BASELINE = 14;
  private static final int LETTER = 7;
  private static final int STEP_WIDTH = 22;
  private static final int SKIPPED_WIDTH = 76;
  private static final long LONGEST_TOKEN_SHOWN = 9999;

  private final Excerpt excerpt;
  private final NavigableMap<Long, String> steps;
  private final List<Long> tokens;
  private final TimeScale scale;
  private final List<Box> boxes = new ArrayList<>();
  private final List<Label> labels = new ArrayList<>();
  private final List<Timeline.Write> writes = new ArrayList<>();
  private int y = TOP;

  private TimelineLayout(Excerpt excerpt) {
    this.excerpt = excerpt;
    steps = Captions.of(excerpt);
    tokens =
        excerpt.holds().stream()
            .map(hold -> hold.token())
            .filter(Objects::nonNull)
            .distinct()
            .sorted()
            .toList();
    scale = new TimeScale(spans(), LEFT, LEAST_WIDTH);
  }

  public static Timeline of(Excerpt excerpt) {
    return new TimelineLayout(excerpt).draw();
  }

  private List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    for (Hold hold : excerpt.holds()) {
      spans.add(new Span(hold.start(), hold.end(), LETTER * (tokenLabel(hold).length() + 2)));
    }
    for (Skipped skipped : excerpt.skipped()) {
      spans.add(new Span(skipped.from(), skipped.to(), SKIPPED_WIDTH));
    }
    for (InjectedFault injected : excerpt.faults()) {
      spans.add(new Span(injected.start(), injected.end(), 0));
    }
    for (long t : steps.keySet()) {
      spans.add(new Span(Objects.requireNonNullElse(steps.lowerKey(t), t), t, STEP_WIDTH));
    }
    return spans;
  }

  private Timeline draw() {
    excerpt.faults().forEach(this::drawFault);
    excerpt.workers().forEach(this::drawWorker);
    if (!excerpt.skipped().isEmpty()) {
      drawSkipped();
    }
    // Overlaps and gaps cross every lane, so their height is known only now. They go first in the
    // list, to be painted behind the rest.
    boxes.addAll(0, overlaps());
    for (TimeScale.Gap gap : scale.gaps()) {
      boxes.add(0, box("gap", gap.from(), gap.to(), TOP, y - TOP + BAR, ""));
      label(
          "mid",
          middle(gap.from(), gap.to()),
          y,
          "‹ " + Formats.nanos(gap.to() - gap.from()) + " ›");
    }
    return new Timeline(scale.right() + RIGHT, y + BAR, boxes, labels, writes, numbered());
  }

  private void drawFault(InjectedFault injected) {
    Event.Fault fault = injected.event();
    lane("fault");
    boxes.add(box("fault", fault.t(), injected.end(), y + BAR + 2, INSET, ""));
    int x = scale.x(fault.t());
    String text = Captions.name(fault);
    boolean fits = x + LETTER * text.length() < scale.right();
    label(fits ? "cause" : "cause end", x + (fits ? 4 : -4), y + 3, text);
    y += ROW - INSET;
  }

  /** Two threads of one worker can overlap, and then its lane has a row for each. */
  private void drawWorker(String worker) {
    lane(worker);
    List<Long> busyUntil = new ArrayList<>();
    for (Hold hold : excerpt.holds()) {
      if (hold.worker().equals(worker)) {
        int row = 0;
        while (row < busyUntil.size() && busyUntil.get(row) > hold.start()) {
          row++;
        }
        if (row == busyUntil.size()) {
          busyUntil.add(hold.end());
        }
        busyUntil.set(row, hold.end());
        drawHold(hold, y + row * ROW + INSET);
      }
    }
    y += Math.max(1, busyUntil.size()) * ROW;
  }

  private void drawHold(Hold hold, int top) {
    boolean key =
        hold.equals(excerpt.first())
            || hold.equals(excerpt.next())
            || hold.equals(excerpt.resale());
    String tip =
        hold.id() + Captions.withToken(hold) + ", " + Formats.nanos(hold.end() - hold.start());
    boxes.add(box(key ? "hold key" : "hold", hold.start(), hold.end(), top, BAR, tip));
    label(key ? "token key" : "token", scale.x(hold.start()) + 4, top, tokenLabel(hold));
    if (!key) {
      return;
    }
    Long told = hold.toldOfLoss();
    if (told != null && steps.containsKey(told)) {
      boxes.add(box("told", told, hold.end(), top, BAR, "told of its loss"));
    }
    Event.Wrote wrote = hold.wrote();
    if (wrote != null && steps.containsKey(wrote.t())) {
      drawWrite(hold, wrote, top);
    } else if (hold.killed()) {
      label("note", scale.x(hold.end()), top + BAR, "killed");
    }
  }

  private void drawWrite(Hold hold, Event.Wrote wrote, int top) {
    Optional<String> wrong = whatWentWrong(hold, wrote);
    String text = wrong.orElse("write");
    boolean refused = DoubleSale.isRefused(wrote);
    int x = scale.x(wrote.t());
    String kind = wrong.isPresent() ? "lost" : "sold";
    writes.add(new Timeline.Write(refused ? "refused" : kind, x, top + BAR / 2));
    String note = refused ? text + ", refused by the fence" : text;
    boolean fits = x + LETTER * note.length() / 2 < scale.right();
    label(fits ? "note" : "note end", x, top + BAR, note);
  }

  private Optional<String> whatWentWrong(Hold hold, Event.Wrote wrote) {
    if (excerpt.resale() == null) {
      return DoubleSale.in(excerpt)
          .map(sale -> sale.lost().equals(wrote) ? "lost write" : "stale write");
    }
    if (hold.equals(excerpt.first())) {
      return Optional.of("delayed write");
    }
    return Optional.of(hold.equals(excerpt.next()) ? "lost write" : "sold again");
  }

  private void drawSkipped() {
    lane("others");
    for (Skipped skipped : excerpt.skipped()) {
      boxes.add(box("skipped", skipped.from(), skipped.to(), y + INSET, BAR, ""));
      label(
          "mid",
          middle(skipped.from(), skipped.to()),
          y + INSET,
          Formats.count(skipped.holds(), "hold"));
    }
    y += BAR + 2 * INSET;
  }

  private List<Box> overlaps() {
    List<Box> overlaps = new ArrayList<>();
    long openUntil = Long.MIN_VALUE;
    for (Hold hold : excerpt.holds()) {
      if (hold.start() < openUntil) {
        overlaps.add(overlap(hold.start(), Math.min(openUntil, hold.end())));
      }
      openUntil = Math.max(openUntil, hold.end());
    }
    for (Skipped skipped : excerpt.skipped()) {
      if (excerpt.holds().stream()
          .anyMatch(hold -> hold.start() < skipped.from() && skipped.to() < hold.end())) {
        overlaps.add(overlap(skipped.from(), skipped.to()));
      }
    }
    return overlaps;
  }

  private Box overlap(long from, long to) {
    return box("overlap", from, to, TOP, y - TOP, "overlap");
  }

  private List<Timeline.Step> numbered() {
    List<Timeline.Step> numbered = new ArrayList<>();
    steps.forEach((t, caption) -> {
      Long previous = steps.lowerKey(t);
      String time = previous == null ? "" : "+" + Formats.nanos(t - previous);
      numbered.add(new Timeline.Step(numbered.size() + 1, scale.x(t), y, time, caption));
    });
    return numbered;
  }

  /** Shows a long token as its rank (T1, T2), which still tells whether tokens rise. */
  private String tokenLabel(Hold hold) {
    Long token = hold.token();
    if (token == null) {
      return "";
    }
    return tokens.getLast() <= LONGEST_TOKEN_SHOWN
        ? token.toString()
        : "T" + (tokens.indexOf(token) + 1);
  }

  private void lane(String name) {
    boxes.add(new Box("rule", 0, y, scale.right() + RIGHT, 1, ""));
    label("lane", 2, y + INSET, name);
  }

  private Box box(String kind, long from, long to, int top, int height, String tip) {
    return new Box(kind, scale.x(from), top, Math.max(3, scale.x(to) - scale.x(from)), height, tip);
  }

  private void label(String kind, int x, int top, String text) {
    if (!text.isEmpty()) {
      labels.add(new Label(kind, x, top + BASELINE, text));
    }
  }

  private int middle(long from, long to) {
    return (scale.x(from) + scale.x(to)) / 2;
  }
}
