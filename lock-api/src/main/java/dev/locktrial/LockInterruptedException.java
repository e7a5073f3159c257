package dev.locktrial;

/** The thread was interrupted while it waited. Its interrupt flag is still set. */
public final class LockInterruptedException extends LockException {
  private static final long serialVersionUID = 1L;

  public LockInterruptedException(String message, InterruptedException cause) {
    super(message, cause);
  }
}
