package dev.locktrial.trial.history;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.InvalidTypeIdException;

/** Reads a saved history, and refuses one that is not whole. */
public final class HistoryReader {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final int BLOCKS_AT_ONCE = 64;

  /** Jackson's messages end with advice for programmers, which is cut off where this matches. */
  private static final Pattern ADVICE =
      Pattern.compile("\\R|: enable `|: maybe a | \\(but could | \\(start marker");

  private final Path file;
  private final List<Event> events = new ArrayList<>();
  private final Map<String, Event.Acquired> open = new HashMap<>();
  private final Set<String> holds = new HashSet<>();
  private long line;
  private boolean started;
  private boolean ended;

  private HistoryReader(Path file) {
    this.file = file;
  }

  public static History read(Path file) throws DamagedHistoryException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      return new HistoryReader(file).read(in);
    } catch (NoSuchFileException e) {
      throw new DamagedHistoryException(file, "there is no such file");
    } catch (IOException e) {
      throw new DamagedHistoryException(file, "it cannot be read: " + e.getMessage());
    }
  }

  private History read(InputStream in) throws IOException, DamagedHistoryException {
    for (List<LineBlock> blocks = LineBlock.readFrom(in, BLOCKS_AT_ONCE);
        !blocks.isEmpty();
        blocks = LineBlock.readFrom(in, BLOCKS_AT_ONCE)) {
      // Parsing is most of the cost of judging, so every core shares it.
      List<Optional<List<Event>>> parsed = blocks.parallelStream().map(LineBlock::events).toList();
      for (int i = 0; i < blocks.size(); i++) {
        if (parsed.get(i).isPresent()) {
          addEvents(parsed.get(i).get());
        } else {
          addLines(blocks.get(i).lines());
        }
      }
    }
    if (!ended) {
      throw damaged("the history is cut off: it has no \"ended\" event");
    }
    return new History(events);
  }

  private void addEvents(List<Event> oneToALine) throws DamagedHistoryException {
    for (Event event : oneToALine) {
      line++;
      add(event);
    }
  }

  private void addLines(List<String> lines) throws DamagedHistoryException {
    for (String text : lines) {
      line++;
      String json = line == 1 && text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
      if (!json.isBlank()) {
        add(parse(json));
      }
    }
  }

  private Event parse(String text) throws DamagedHistoryException {
    try {
      return JsonLines.EVENTS.parse(text);
    } catch (InvalidTypeIdException e) {
      throw damaged(
          e.getTypeId() == null
              ? "\"event\" is missing"
              : "unknown event \"" + e.getTypeId() + '"');
    } catch (InvalidNullException e) {
      throw damaged("\"" + e.getPropertyName() + "\" is missing");
    } catch (JacksonException e) {
      throw damaged("not an event: " + ADVICE.split(e.getOriginalMessage(), 2)[0]);
    }
  }

  private void add(Event event) throws DamagedHistoryException {
    if (ended) {
      throw damaged("an event follows \"ended\"");
    }
    switch (event) {
      case Event.Acquired acquired -> {
        if (!holds.add(acquired.hold())) {
          throw damaged("hold " + acquired.hold() + " is acquired twice");
        }
        open.put(acquired.hold(), acquired);
      }
      case Event.Releasing step -> requireOpen(step, open.remove(step.hold()));
      case Event.OfHold step -> requireOpen(step, open.get(step.hold()));
      case Event.Started _ -> started = true;
      case Event.Ended end -> end(end);
      default -> {}
    }
    events.add(event);
  }

  private void requireOpen(Event.OfHold step, Event.@Nullable Acquired acquired)
      throws DamagedHistoryException {
    if (acquired == null) {
      throw damaged("hold " + step.hold() + " is not open");
    }
    if (step.t() < acquired.t()) {
      throw damaged("this is stamped before hold " + step.hold() + " was acquired");
    }
  }

  private void end(Event.Ended end) throws DamagedHistoryException {
    if (events.size() < end.events()) {
      throw damaged(
          "lines are lost: %s events were written, and %s remain"
              .formatted(end.events(), events.size()));
    }
    if (!started) {
      throw damaged("the history has no \"started\" event");
    }
    ended = true;
  }

  private DamagedHistoryException damaged(String problem) {
    return new DamagedHistoryException(file, Math.max(line, 1), problem);
  }
}
