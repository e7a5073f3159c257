package dev.locktrial.fence;

import dev.locktrial.LockException;

/** A fence refused a read or a write, and changed nothing. Take the lock anew and read again. */
public final class FencedOutException extends LockException {
  private static final long serialVersionUID = 1L;

  private FencedOutException(String message) {
    super(message, null);
  }

  /** The refusal of a read whose token is lower than one that the resource has seen. */
  public static FencedOutException onRead(String resource, long token, long seen) {
    return new FencedOutException(
        "Refused to read %s with token %d: it has been read with the later token %d"
            .formatted(resource, token, seen));
  }

  /** The refusal of a write whose stamp is no longer on the resource, or that came too late. */
  public static FencedOutException onWrite(String resource, Stamp stamp) {
    return new FencedOutException(
        "Refused to write %s with token %d: it no longer bears the stamp of that read, or has had a later write"
            .formatted(resource, stamp.token()));
  }

  /** The refusal of a reset that other calls kept overtaking. */
  public static FencedOutException onReset(String resource) {
    return new FencedOutException(
        "Refused to reset %s: others keep using it, so take its lock first".formatted(resource));
  }
}
