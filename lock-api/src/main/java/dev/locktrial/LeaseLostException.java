package dev.locktrial;

/** The lease ended before its holder released it, so someone else may have held the lock. */
public final class LeaseLostException extends LockException {
  private static final long serialVersionUID = 1L;

  public LeaseLostException(String message) {
    super(message, null);
  }
}
