package dev.locktrial.engine;

import dev.locktrial.LeaseLostException;
import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.Mode;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lock, and the way in which it is asked for.
 *
 * @param id the same for targets whose waiters and reentrant holds are interchangeable
 * @param lifetime how long each lease may last, if that is limited
 * @param sponsor the write lease that this read is a downgrade of
 */
record Target(
    LockName name, Mode mode, String id, @Nullable Duration lifetime, @Nullable Sponsor sponsor) {
  /** What a downgrade needs to know of its write lease. */
  interface Sponsor {
    String claimId();

    long fencingToken();

    boolean isLive();

    LeaseLostException lost();
  }

  static Target mutex(String name, Mode mode) {
    return exclusive(LockName.of(name), mode);
  }

  static Target write(String name) {
    return exclusive(LockName.of(name).among(Keys.READ_WRITE), Mode.WRITE);
  }

  static Target read(LockName name) {
    return shared(name, Mode.READ, null);
  }

  static Target permit(String name, int permits, @Nullable Duration lifetime) {
    return shared(
        LockName.of(name).among(Keys.PERMITS), new Mode(Mode.Rule.PERMIT, permits), lifetime);
  }

  static Target latch(String name, int count) {
    return shared(LockName.of(name).among(Keys.LATCH), new Mode(Mode.Rule.LATCH, count), null);
  }

  /** The ids of the targets on that lock which {@link Sharing#hasOneClaim have one claim}. */
  static Stream<String> idsWithOneClaim(LockName name) {
    return Stream.of(
        name.key(), read(name).id, shared(name, new Mode(Mode.Rule.PERMIT, 1), null).id);
  }

  Target sponsoredBy(Sponsor write) {
    return new Target(name, mode, id, lifetime, write);
  }

  Claim claim(String claimId) {
    return new Claim(
        name.text(), name.key(), claimId, mode, sponsor == null ? null : sponsor.claimId());
  }

  Sharing sharing() {
    return switch (mode.rule()) {
      case EXCLUSIVE, WRITE -> Sharing.IN_TURN;
      case READ, LATCH -> Sharing.TOGETHER;
      case FAIR -> Sharing.PER_WAITER;
      case PERMIT ->
          lifetime != null
              ? Sharing.PER_WAITER
              : mode.count() == 1 ? Sharing.IN_TURN : Sharing.PER_PERMIT;
    };
  }

  /** The error for a semaphore or latch that others use with another count. */
  IllegalStateException disagreement(int theirs) {
    String pattern =
        mode.rule() == Mode.Rule.LATCH
            ? "The latch %s is in use with a count of %d, and was asked for with %d"
            : "The semaphore %s is in use with %d permits, and was asked for with %d";
    return new IllegalStateException(
        pattern.formatted(name, theirs, mode.count()) + ". Every client must give the same number");
  }

  private static Target exclusive(LockName name, Mode mode) {
    return new Target(name, mode, name.key(), null, null);
  }

  private static Target shared(LockName name, Mode mode, @Nullable Duration lifetime) {
    String id = name.key() + " " + ModeCodes.of(mode) + (lifetime == null ? "" : " " + lifetime);
    return new Target(name, mode, id, lifetime, null);
  }
}
