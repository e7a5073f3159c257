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

  /** What stores keep with each claim: {@code x}, {@code r}, {@code p3} or {@code l3}. */
  public String code() {
    return switch (rule) {
      case EXCLUSIVE, FAIR, WRITE -> "x";
      case READ -> "r";
      case PERMIT -> "p" + count;
      case LATCH -> "l" + count;
    };
  }

  /** Reads a {@link #code}. The three modes that admit one holder share theirs. */
  public static Mode ofCode(String code) {
    return switch (code.charAt(0)) {
      case 'r' -> READ;
      case 'p' -> new Mode(Rule.PERMIT, Integer.parseInt(code.substring(1)));
      case 'l' -> new Mode(Rule.LATCH, Integer.parseInt(code.substring(1)));
      default -> EXCLUSIVE;
    };
  }

  /** Whether a claim ahead with that code counts against this one. {@link #count} keep it out. */
  public boolean waitsFor(String code) {
    return rule != Rule.READ || !code.equals(READ.code());
  }
}
