package dev.locktrial.trial.report.timeline;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Excerpt.Skipped;
import dev.locktrial.trial.check.Excerpt.Stay;
import dev.locktrial.trial.check.InjectedFault;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.Formats;
import dev.locktrial.trial.report.timeline.TimeScale.Room;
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
        excerpt.stays().stream()
            .map(stay -> stay.acquired().token())
            .filter(Objects::nonNull)
            .distinct()
            .sorted()
            .toList();
    scale = new TimeScale(rooms(), LEFT, LEAST_WIDTH);
  }

  public static Timeline of(Excerpt excerpt) {
    return new TimelineLayout(excerpt).draw();
  }

  private List<Room> rooms() {
    List<Room> rooms = new ArrayList<>();
    for (Stay stay : excerpt.stays()) {
      rooms.add(new Room(stay.start(), stay.end(), LETTER * (tokenLabel(stay).length() + 2)));
    }
    for (Skipped skipped : excerpt.skipped()) {
      rooms.add(new Room(skipped.from(), skipped.to(), SKIPPED_WIDTH));
    }
    for (InjectedFault cause : excerpt.causes()) {
      rooms.add(new Room(cause.fault().t(), cause.lastStep(), 0));
    }
    for (long t : steps.keySet()) {
      rooms.add(new Room(Objects.requireNonNullElse(steps.lowerKey(t), t), t, STEP_WIDTH));
    }
    return rooms;
  }

  private Timeline draw() {
    excerpt.causes().forEach(this::drawCause);
    excerpt.workers().forEach(this::drawWorker);
    if (!excerpt.skipped().isEmpty()) {
      drawSkipped();
    }
    // These two span every lane, so they are sized last and painted first.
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

  private void drawCause(InjectedFault cause) {
    Event.Fault fault = cause.fault();
    lane("fault");
    boxes.add(box("fault", fault.t(), cause.lastStep(), y + BAR + 2, INSET, ""));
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
    for (Stay stay : excerpt.stays()) {
      if (stay.worker().equals(worker)) {
        int row = 0;
        while (row < busyUntil.size() && busyUntil.get(row) > stay.start()) {
          row++;
        }
        if (row == busyUntil.size()) {
          busyUntil.add(stay.end());
        }
        busyUntil.set(row, stay.end());
        drawStay(stay, y + row * ROW + INSET);
      }
    }
    y += Math.max(1, busyUntil.size()) * ROW;
  }

  private void drawStay(Stay stay, int top) {
    boolean key =
        stay.equals(excerpt.holder())
            || stay.equals(excerpt.next())
            || stay.equals(excerpt.resale());
    String tip =
        stay.acquired().hold()
            + Captions.withToken(stay)
            + ", "
            + Formats.nanos(stay.end() - stay.start());
    boxes.add(box(key ? "hold key" : "hold", stay.start(), stay.end(), top, BAR, tip));
    label(key ? "token key" : "token", scale.x(stay.start()) + 4, top, tokenLabel(stay));
    if (!key) {
      return;
    }
    Long told = stay.told();
    if (told != null && steps.containsKey(told)) {
      boxes.add(box("told", told, stay.end(), top, BAR, "told of its loss"));
    }
    Event.Wrote wrote = stay.wrote();
    if (wrote != null && steps.containsKey(wrote.t())) {
      drawWrite(stay, wrote, top);
    } else if (stay.killed()) {
      label("note", scale.x(stay.end()), top + BAR, "killed");
    }
  }

  private void drawWrite(Stay stay, Event.Wrote wrote, int top) {
    Optional<String> harm = harm(stay, wrote);
    String text = harm.orElse("write");
    boolean refused = DoubleSale.isRefused(wrote);
    int x = scale.x(wrote.t());
    String kind = harm.isPresent() ? "lost" : "sold";
    writes.add(new Timeline.Write(refused ? "refused" : kind, x, top + BAR / 2));
    String note = refused ? text + ", refused by the fence" : text;
    boolean fits = x + LETTER * note.length() / 2 < scale.right();
    label(fits ? "note" : "note end", x, top + BAR, note);
  }

  private Optional<String> harm(Stay stay, Event.Wrote wrote) {
    if (excerpt.resale() == null) {
      return DoubleSale.in(excerpt)
          .map(harm -> harm.lost().equals(wrote) ? "lost write" : "stale write");
    }
    if (stay.equals(excerpt.holder())) {
      return Optional.of("delayed write");
    }
    return Optional.of(stay.equals(excerpt.next()) ? "lost write" : "sold again");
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
    for (Stay stay : excerpt.stays()) {
      if (stay.start() < openUntil) {
        overlaps.add(overlap(stay.start(), Math.min(openUntil, stay.end())));
      }
      openUntil = Math.max(openUntil, stay.end());
    }
    for (Skipped skipped : excerpt.skipped()) {
      if (excerpt.stays().stream()
          .anyMatch(stay -> stay.start() < skipped.from() && skipped.to() < stay.end())) {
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

  /** A long token gives way to its rank, which still shows whether tokens rise. */
  private String tokenLabel(Stay stay) {
    Long token = stay.acquired().token();
    if (token == null) {
      return "";
    }
    return tokens.get(tokens.size() - 1) <= LONGEST_TOKEN_SHOWN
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
