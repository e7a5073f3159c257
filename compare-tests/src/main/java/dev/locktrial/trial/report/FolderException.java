package dev.locktrial.trial.report;

/** A folder cannot be used as asked. The message is one line that says why. */
public final class FolderException extends Exception {
  private static final long serialVersionUID = 1L;

  FolderException(String message) {
    super(message);
  }
}
