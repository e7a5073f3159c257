package dev.locktrial.inspect;

import dev.locktrial.encoding.ServiceIds;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One claim that holds a lock or waits for it.
 *
 * @param lock the name. A store keeps only the start and a hash of a very long one.
 * @param kind {@code mutex}, {@code read}, {@code write}, {@code permit} or {@code latch}
 * @param owner the service, as an address and a process id, or else as the store knows it
 * @param since when the claim reached the store, on its clock; empty if the store does not keep it
 * @param token of the grant's first lease; local hand-offs add up to 1,023. Empty for a waiter, and
 *     if the store does not keep it
 */
public record Claimant(
    String lock,
    String kind,
    boolean holds,
    String owner,
    Optional<Instant> since,
    OptionalLong token) {

  /**
   * For backends: a claim as they store it.
   *
   * @param sequence that of its grant, or zero if it waits
   */
  public static Claimant stored(String key, Mode mode, String id, long sinceMillis, long sequence) {
    String kind =
        switch (mode.rule()) {
          case READ -> "read";
          case PERMIT -> "permit";
          case LATCH -> "latch";
          case EXCLUSIVE, FAIR, WRITE -> key.endsWith(Keys.READ_WRITE) ? "write" : "mutex";
        };
    return new Claimant(
        Keys.nameOf(key),
        kind,
        sequence > 0,
        ServiceIds.ownerOf(id),
        time(sinceMillis),
        sequence > 0
            ? OptionalLong.of(new Reply.Granted(sequence).firstToken())
            : OptionalLong.empty());
  }

  /**
   * For backends: a mutex of another mechanism, which keeps no token.
   *
   * @param sinceMillis zero if it is not known
   */
  public static Claimant foreign(String lock, boolean holds, String owner, long sinceMillis) {
    return new Claimant(lock, "mutex", holds, owner, time(sinceMillis), OptionalLong.empty());
  }

  /** The same claim, under its lock's full name. */
  public Claimant named(String name) {
    return new Claimant(name, kind, holds, owner, since, token);
  }

  private static Optional<Instant> time(long millis) {
    return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
  }
}
