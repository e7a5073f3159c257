package dev.locktrial.trial.history;

import java.nio.file.Path;

/** A history cannot be trusted. The message names the file and, where there is one, the line. */
public final class DamagedHistoryException extends Exception {
  private static final long serialVersionUID = 1L;

  DamagedHistoryException(Path file, long line, String problem) {
    super(file + ":" + line + ": " + problem);
  }

  DamagedHistoryException(Path file, String problem) {
    super(file + ": " + problem);
  }
}
