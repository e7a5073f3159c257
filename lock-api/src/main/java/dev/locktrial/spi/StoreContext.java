package dev.locktrial.spi;

import java.time.Duration;
import java.util.Set;

/**
 * What the engine gives a backend.
 *
 * @param serviceId hexadecimal digits, unique to this service; see {@link ServiceIds}
 * @param term the {@code lease} option
 */
public record StoreContext(
    LockUrl url,
    String serviceId,
    Duration term,
    StoreEvents events,
    Scheduler scheduler,
    Threads threads) {
  /** The term, and the sit-out, when no option sets them. */
  public static final Duration DEFAULT_TERM = Duration.ofSeconds(10);

  /** The options that every backend takes. */
  public static final Set<String> ENGINE_OPTIONS = Set.of("lease", "keepLatches");

  /** How long the first connection may take, to each server. */
  public static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  /** How long one round trip may take: short enough to try a failed renewal again. */
  public Duration timeout() {
    return Duration.ofMillis(Math.max(250, Math.min(2000, term.toMillis() / 4)));
  }

  /**
   * The {@code sitOut} option: for how long a store that may have forgotten grants gives none. It
   * does not shrink with this service's term, because the forgotten grant may be that of another
   * service with the default one.
   *
   * @throws IllegalArgumentException if it is shorter than the term, and not zero
   */
  public Duration sitOut() {
    Duration sitOut = url.duration("sitOut").orElse(DEFAULT_TERM);
    if (!sitOut.isZero() && sitOut.compareTo(term) < 0) {
      throw new IllegalArgumentException(
          ("lease=%1$dms is longer than the sit-out of %2$dms, so a lease could outlive a restart"
                  + " or failover that forgot it. Set sitOut=%1$dms on every client of this store,"
                  + " or opt out with sitOut=0s")
              .formatted(term.toMillis(), sitOut.toMillis()));
    }
    return sitOut;
  }

  /**
   * The {@code keepLatches} option: for how long an open latch is remembered.
   *
   * @throws IllegalArgumentException if a repeated arrival could outlast it, or it is over a year
   */
  public Duration keepLatches() {
    Duration least = term.multipliedBy(2);
    Duration hour = Duration.ofHours(1);
    Duration keep = url.duration("keepLatches").orElse(hour.compareTo(least) < 0 ? least : hour);
    if (keep.compareTo(least) < 0 || keep.toDays() > 366) {
      throw new IllegalArgumentException("The option keepLatches must be from two terms to a year");
    }
    return keep;
  }

  /** The reply of a store that is sitting out. */
  public static Reply.Withheld sittingOut(String store, Duration remaining) {
    return new Reply.Withheld(
        ("%s has just started, been promoted or lost data and may have forgotten live grants, so it gives"
                + " none for another %d ms (opt out with sitOut=0s)")
            .formatted(store, remaining.toMillis()),
        remaining);
  }
}
