package dev.locktrial;

import org.jspecify.annotations.Nullable;

/** The store could not answer, or cannot safely grant a lock now. */
public final class LockUnavailableException extends LockException {
  private static final long serialVersionUID = 1L;

  public LockUnavailableException(String message) {
    super(message, null);
  }

  public LockUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
