package dev.locktrial.fence;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers the writes of every fence guard in this process, so that a store can refuse one that a
 * later write has overtaken. Only guards need it. Thread-safe.
 */
public final class WriteNumbers {
  private static final AtomicLong LAST = new AtomicLong();

  private WriteNumbers() {}

  /**
   * A number above all earlier ones. It keeps up with the wall clock in microseconds, so that a
   * stamp can also be passed to another process.
   */
  public static long next() {
    return LAST.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() * 1000));
  }
}
