package dev.locktrial.trial.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.trial.check.Excerpt;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.history.Event;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One cell, in words. */
record CellView(CellResult cell, String id, Mark mark, String story, String command) {
  static CellView of(CellResult cell, @Nullable Long seed) {
    return new CellView(
        cell, id(cell), Mark.of(cell.judgement()), Story.of(cell), Reproduction.of(cell, seed));
  }

  /** An anchor that stays the same from run to run, and that no two cells share. */
  static String id(CellResult cell) {
    return slug(cell.subject()) + "/" + slug(cell.fault());
  }

  @Nullable Timeline timeline() {
    Excerpt excerpt = cell.digest().excerpt();
    return excerpt == null ? null : TimelineLayout.of(excerpt);
  }

  String heading() {
    return new Column(cell.fault(), description()).heading();
  }

  String description() {
    return cell.setup().map(Event.Setup::faultDescription).orElse("");
  }

  List<Entry> figures() {
    Judgement judged = cell.judgement();
    return judged.holds() == 0
        ? List.of()
        : List.of(
            new Entry("holds", Words.number(judged.holds())),
            new Entry("overlaps", Words.number(judged.overlaps())),
            new Entry("valid overlaps", Words.number(judged.validOverlaps())),
            new Entry("token regressions", Words.number(judged.tokenRegressions())),
            new Entry("oversold", Words.number(judged.oversold())),
            new Entry("oversold, fenced", Words.number(judged.oversoldFenced())),
            new Entry(
                "next grant, ms",
                judged.verdict() == Verdict.STUCK
                    ? "never"
                    : Words.number(judged.recoveryMillis())));
  }

  List<Entry> settings() {
    List<Entry> settings = new ArrayList<>();
    cell.setup()
        .map(Event.Setup::settings)
        .orElse(Map.of())
        .forEach((name, value) -> settings.add(new Entry(name, value)));
    settings.add(new Entry("history", cell.history()));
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
