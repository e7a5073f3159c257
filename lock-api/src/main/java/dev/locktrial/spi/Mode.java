package dev.locktrial.spi;

/**
 * How a claim shares its lock. A backend meets only the modes of its {@link Backend#kinds}.
 *
 * @param count the permits of a semaphore, the arrivals that open a latch, or else 1
 */
public record Mode(Rule rule, int count) {
  public static final Mode EXCLUSIVE = new Mode(Rule.EXCLUSIVE, 1);
  public static final Mode FAIR = new Mode(Rule.FAIR, 1);
  public static final Mode READ = new Mode(Rule.READ, 1);
  public static final Mode WRITE = new Mode(Rule.WRITE, 1);

  /** When a claim is admitted. One is "ahead" if it holds, or has waited since earlier. */
  public enum Rule {
    /** With nobody ahead. A store that keeps no line may let waiters race. */
    EXCLUSIVE,
    /** With nobody ahead, on the same lock as {@link #EXCLUSIVE}. */
    FAIR,
    /** With nobody ahead. */
    WRITE,
    /** With only readers ahead. */
    READ,
    /** With fewer ahead than the count. */
    PERMIT,
    /** Once the latch has had that many arrivals. */
    LATCH
  }

  /**
   * Whether a claim ahead counts against this one. This one waits while {@link #count} of them do.
   */
  public boolean waitsFor(Mode ahead) {
    return rule != Rule.READ || ahead.rule != Rule.READ;
  }
}
