package dev.locktrial;

import java.time.Duration;

/**
 * Hears how a service's locks are used, for metrics or logs. It is called on callers' threads and
 * the service's own, so it must be thread-safe and must not block. Latches are left out.
 */
public interface LockListener {
  /** How a wait ended. */
  enum Ending {
    ACQUIRED,
    /** Someone else had the lock for the whole wait. */
    TIMEOUT,
    /** The store could not answer, or refused the claim. */
    UNAVAILABLE,
    /** The caller was interrupted, or cancelled its future. */
    CANCELLED
  }

  /** A wait has ended. A multi-lock has one, under its first name. A re-entry has none. */
  default void waited(String name, Duration time, Ending ending) {}

  /** A lease has been closed or lost. A multi-lock has one for each name. */
  default void held(String name, Duration time) {}

  /** A lease was lost while it was held. */
  default void lost(String name) {}
}
