package dev.locktrial.trial.history;

import dev.locktrial.inventory.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Histories for tests. */
public final class Histories {
  private Histories() {}

  /** Reads JSON Lines in which single quotes stand for double ones. */
  public static History of(String lines) {
    return new History(
        lines
            .lines()
            .filter(line -> !line.isBlank())
            .map(line -> JsonLines.EVENTS.parse(line.replace('\'', '"')))
            .toList());
  }

  /** Saves a whole history in which two workers take turns and nothing goes wrong. */
  public static Path saveOrderly(Path file, int holds) throws IOException {
    Files.createDirectories(file.getParent());
    try (HistoryWriter out = new HistoryWriter(file)) {
      out.write(new Event.Started(0, Event.TRIAL, false, 2000));
      out.write(new Event.Counted(1, Event.TRIAL, holds, holds));
      takeTurns(holds, true, holds, out::write);
      out.write(new Event.Counted(10L * holds + 10, Event.TRIAL, 0, 0));
      out.end();
    }
    return file;
  }

  /**
   * Puts the lines after 20 orderly sales, which end before t = 1000, have tokens up to 20, and
   * take the stock from 120 to 100.
   */
  public static History afterWarmUp(boolean tokens, boolean faultPlanned, String lines) {
    List<Event> events = new ArrayList<>();
    events.add(new Event.Started(0, Event.TRIAL, faultPlanned, 2000));
    events.add(new Event.Counted(1, Event.TRIAL, 120, tokens ? 120 : 100));
    takeTurns(20, tokens, 120, events::add);
    events.addAll(of(lines).events());
    return new History(events);
  }

  private static void takeTurns(int holds, boolean tokens, long stock, Consumer<Event> out) {
    for (long i = 1; i <= holds; i++) {
      String worker = "w" + (i % 2 + 1);
      String hold = worker + "-" + i;
      long t = 10 * i;
      Event.Write write = new Event.Write(stock - i + 1, Outcome.SOLD);
      out.accept(new Event.Acquired(t, worker, hold, tokens ? i : null, t - 9, true));
      out.accept(new Event.Checked(t + 1, worker, hold, true));
      out.accept(new Event.Wrote(t + 2, worker, hold, write, tokens ? write : null));
      out.accept(new Event.Releasing(t + 3, worker, hold, true));
    }
  }
}
