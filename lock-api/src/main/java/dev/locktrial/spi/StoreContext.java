package dev.locktrial.spi;

import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Set;

/**
 * What the engine gives a backend.
 *
 * @param serviceId hexadecimal digits, unique to this service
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
}
