package dev.locktrial.engine;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.Mode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A lock, and the way in which it is asked for.
 *
 * @param id the same for targets whose waiters and reentrant holds are interchangeable
 * @param lifetime how long each lease may last, if that is limited
 * @param sponsor the write lease that this read is a downgrade of
 */
record Target(
    LockName name,
    Mode mode,
    String id,
    @Nullable Duration lifetime,
    @Nullable GrantLease sponsor) {

  static Target mutex(String name, Mode mode) {
    return exclusive(LockName.of(name), mode);
  }

  static Target write(String name) {
    return exclusive(LockName.of(name).among(Keys.READ_WRITE), Mode.WRITE);
  }

  static Target permit(String name, int permits, @Nullable Duration lifetime) {
    return shared(
        LockName.of(name).among(Keys.PERMITS), new Mode(Mode.Rule.PERMIT, permits), lifetime);
  }

  static Target latch(String name, int count) {
    return shared(LockName.of(name).among(Keys.LATCH), new Mode(Mode.Rule.LATCH, count), null);
  }

  static Target read(LockName name) {
    return shared(name, Mode.READ, null);
  }

  static Target lonePermit(LockName name) {
    return shared(name, new Mode(Mode.Rule.PERMIT, 1), null);
  }

  Target sponsoredBy(GrantLease write) {
    return new Target(name, mode, id, lifetime, write);
  }

  /** Whether one grant serves all of this service's waiters at once. */
  boolean admitsTogether() {
    return mode.rule() == Mode.Rule.READ || mode.rule() == Mode.Rule.LATCH;
  }

  /** Whether each waiter needs a claim of its own. A lone permit is passed on as a mutex is. */
  boolean claimsSingly() {
    return mode.rule() == Mode.Rule.FAIR
        || lifetime != null
        || (mode.rule() == Mode.Rule.PERMIT && mode.count() > 1);
  }

  /** Whether a grant may pass from one claim's holder to a waiter that has no claim yet. */
  boolean passesToCrowd() {
    return mode.rule() == Mode.Rule.PERMIT && lifetime == null;
  }

  private static Target exclusive(LockName name, Mode mode) {
    return new Target(name, mode, name.key(), null, null);
  }

  private static Target shared(LockName name, Mode mode, @Nullable Duration lifetime) {
    String id = name.key() + " " + ModeCodes.of(mode) + (lifetime == null ? "" : " " + lifetime);
    return new Target(name, mode, id, lifetime, null);
  }
}
