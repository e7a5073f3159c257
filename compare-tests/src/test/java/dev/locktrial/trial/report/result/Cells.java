package dev.locktrial.trial.report.result;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.ReportDetails;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Judged cells for tests. */
public final class Cells {
  private Cells() {}

  public static CellResult of(String subject, String fault, History history) {
    return new CellResult(
        subject, fault, "h.jsonl", Judgement.of(history), ReportDetails.of(history));
  }

  public static Results run(CellResult... cells) {
    return new Results(7L, List.of(cells));
  }

  /** The history, set up on Redis with the given term. */
  public static History setUp(
      History history, String description, String term, String... arguments) {
    List<Event> events = new ArrayList<>(history.events());
    events.add(
        new Event.Setup(
            0,
            Event.TRIAL,
            "Redis",
            description,
            List.of(arguments),
            Map.of("Redis", "7.2"),
            Map.of("term", term)));
    return new History(events);
  }
}
