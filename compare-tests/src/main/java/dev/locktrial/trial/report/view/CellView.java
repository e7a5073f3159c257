package dev.locktrial.trial.report.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Formats;
import dev.locktrial.trial.report.timeline.Story;
import dev.locktrial.trial.report.timeline.Timeline;
import dev.locktrial.trial.report.timeline.TimelineLayout;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the reports say about one cell. */
public record CellView(CellResult cell, String id, VerdictMark mark, String story, String command) {
  static CellView of(CellResult cell, @Nullable Long seed) {
    VerdictMark mark = VerdictMark.of(cell.judgement());
    return new CellView(cell, id(cell), mark, Story.of(cell), RerunCommand.of(cell, seed));
  }

  /** An anchor that stays the same from run to run, and that no two cells share. */
  static String id(CellResult cell) {
    return slug(cell.subject()) + "/" + slug(cell.fault());
  }

  @Nullable Timeline timeline() {
    Excerpt excerpt = cell.details().excerpt();
    return excerpt == null ? null : TimelineLayout.of(excerpt);
  }

  String heading() {
    return new FaultColumn(cell.fault(), description()).heading();
  }

  String description() {
    return cell.setup().map(Event.Setup::faultDescription).orElse("");
  }

  List<NamedValue> figures() {
    Judgement judged = cell.judgement();
    if (judged.holds() == 0) {
      return List.of();
    }
    boolean stuck = judged.verdict() == Verdict.STUCK;
    return List.of(
        new NamedValue("holds", Formats.number(judged.holds())),
        new NamedValue("overlaps", Formats.number(judged.overlaps())),
        new NamedValue("valid overlaps", Formats.number(judged.validOverlaps())),
        new NamedValue("token regressions", Formats.number(judged.tokenRegressions())),
        new NamedValue("oversold", Formats.number(judged.oversold())),
        new NamedValue("oversold, fenced", Formats.number(judged.oversoldFenced())),
        new NamedValue(
            "next grant, ms", stuck ? "never" : Formats.number(judged.recoveryMillis())));
  }

  List<NamedValue> settings() {
    List<NamedValue> settings = new ArrayList<>();
    cell.setup()
        .map(Event.Setup::settings)
        .orElse(Map.of())
        .forEach((name, value) -> settings.add(new NamedValue(name, value)));
    settings.add(new NamedValue("history", cell.history()));
    return settings;
  }

  private static String slug(String name) {
    StringBuilder slug = new StringBuilder();
    for (byte each : name.getBytes(UTF_8)) {
      if (each == '-' || each == '.' || (each > 0 && Character.isLetterOrDigit(each))) {
        slug.append((char) each);
      } else {
        slug.append('_').append(HexFormat.of().toHexDigits(each));
      }
    }
    return slug.toString();
  }
}
