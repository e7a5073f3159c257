package dev.locktrial.spi;

import java.time.Duration;

/** A store's answer to a {@link Request}. */
public sealed interface Reply {
  /** Reads a script's result: a sequence, or minus the milliseconds until the lock may be free. */
  static Reply ofAdmission(long result) {
    return result > 0 ? new Granted(result) : new Busy(Duration.ofMillis(-result));
  }

  /**
   * The claim holds the lock.
   *
   * @param sequence positive, below 2^53, and larger than in any earlier grant of this lock
   */
  record Granted(long sequence) implements Reply {}

  /**
   * Someone else holds the lock or is ahead in its queue.
   *
   * @param retryAfter when to ask again if no wake-up comes; the engine also polls twice a second
   */
  record Busy(Duration retryAfter) implements Reply {}

  /** The store answered, but cannot safely grant anything now. */
  record Withheld(String reason, Duration retryAfter) implements Reply {}

  /** The answer to a renewal or a release. */
  enum Found implements Reply {
    /** The claim held the lock, and is now renewed or released. */
    HELD,
    /** The claim did not hold the lock. */
    NOT_HELD;

    public static Found of(boolean held) {
      return held ? HELD : NOT_HELD;
    }
  }
}
