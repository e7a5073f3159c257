package dev.locktrial.spi;

import java.time.Duration;

/** A store's answer to a {@link Request}. */
public sealed interface Reply {
  /**
   * The claim holds the lock.
   *
   * @param sequence positive, below 2^53, and larger than in any grant that this one waited for
   */
  record Granted(long sequence) implements Reply {
    /** A token is the sequence, then this many bits that count local hand-offs. */
    public static final int HAND_OFF_BITS = 10;

    public long firstToken() {
      return Math.multiplyExact(sequence, 1L << HAND_OFF_BITS);
    }
  }

  /**
   * Someone else holds the lock or is ahead in its queue.
   *
   * @param retryAfter when to ask again if no wake-up comes; the engine also polls twice a second
   */
  record Busy(Duration retryAfter) implements Reply {}

  /** The store answered, but cannot safely grant anything now. */
  record Withheld(String reason, Duration retryAfter) implements Reply {}

  /** The semaphore or latch is in use with this other count, so nothing was done. */
  record Disagreed(int count) implements Reply {}

  /** How many arrivals a latch still needs. */
  record Remaining(int arrivals) implements Reply {}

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
