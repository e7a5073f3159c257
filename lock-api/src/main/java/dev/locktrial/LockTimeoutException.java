package dev.locktrial;

/** Someone else had the lock, or was ahead in its queue, when the wait ended. */
public final class LockTimeoutException extends LockException {
  private static final long serialVersionUID = 1L;

  public LockTimeoutException(String message) {
    super(message, null);
  }
}
