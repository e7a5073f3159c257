package dev.locktrial.engine.runtime;

/**
 * Makes a caller whose stack is nearly full overflow it before the engine has changed anything. An
 * overflow in the middle of a change could damage what all callers share, such as the timer's
 * queue.
 */
public final class StackRoom {
  /** Each call takes about 100 bytes, for its arguments. */
  private static final int CALLS_TO_RELEASE = 32;

  private StackRoom() {}

  /** Asks for more than a release does, so that a thread can always release where it acquired. */
  public static void requireToAcquire() {
    require(3 * CALLS_TO_RELEASE);
  }

  public static void requireToRelease() {
    require(CALLS_TO_RELEASE);
  }

  private static void require(int calls) {
    if (descend(calls, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) != 0) {
      throw new AssertionError("A sum of zeros is zero");
    }
  }

  /** The arguments are used after the call, so that the compiler must keep them on the stack. */
  private static long descend(
      int calls,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f,
      long g,
      long h,
      long i,
      long j,
      long k,
      long l) {
    return calls == 0
        ? 0
        : descend(calls - 1, b, c, d, e, f, g, h, i, j, k, l, a)
            + a
            + b
            + c
            + d
            + e
            + f
            + g
            + h
            + i
            + j
            + k
            + l;
  }
}
