package dev.locktrial.trial.history;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Appends events to a file as they arrive, which is only roughly in order of time. Thread-safe. */
public final class HistoryWriter implements AutoCloseable {
  private final Writer out;
  private long events;

  public HistoryWriter(Path file) throws IOException {
    out = Files.newBufferedWriter(file);
  }

  public synchronized void write(Event event) {
    try {
      out.write(JsonLines.EVENTS.format(event));
      events++;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the closing event, without which the history counts as cut off. */
  public synchronized void end() {
    write(new Event.Ended(System.nanoTime(), Event.TRIAL, events));
  }

  @Override
  public synchronized void close() throws IOException {
    out.close();
  }
}
