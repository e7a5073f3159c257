package dev.locktrial;

import org.jspecify.annotations.Nullable;

/** The base of every failure to take, keep or use a lock. */
public abstract class LockException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  protected LockException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
