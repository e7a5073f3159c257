package dev.locktrial.fence;

import java.util.UUID;

/**
 * The mark that one read left on a resource. A write is accepted only while it is still there.
 *
 * @param token the reader's fencing token
 * @param nonce unique to the read, so that two holders with the same token cannot both write
 */
public record Stamp(long token, String nonce) {
  public Stamp {
    if (token <= 0) {
      throw new IllegalArgumentException("A fencing token is positive, but this is " + token);
    }
  }

  /** A stamp that no other read has. */
  public static Stamp fresh(long token) {
    return new Stamp(token, UUID.randomUUID().toString());
  }
}
