package dev.locktrial.encoding;

import dev.locktrial.spi.Reply;
import java.time.Duration;

/** Reads the one number with which the Lua script and the SQL procedure answer a request. */
public final class ScriptResults {
  /** A count that disagrees is reported as minus this, minus the count that is in use. */
  private static final long DISAGREEMENT = 1_000_000_000_000L;

  private ScriptResults() {}

  /** The result is a grant's sequence, or minus the milliseconds until the lock may be free. */
  public static Reply ofAdmission(long result) {
    if (result < -DISAGREEMENT) {
      return new Reply.Disagreed((int) (-result - DISAGREEMENT));
    }
    return result > 0 ? new Reply.Granted(result) : new Reply.Busy(Duration.ofMillis(-result));
  }

  /** The result is one more than the arrivals that a latch still needs. */
  public static Reply ofTally(long result) {
    return result > 0 ? new Reply.Remaining((int) result - 1) : ofAdmission(result);
  }
}
