package dev.locktrial.sitout;

import dev.locktrial.LockInterruptedException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For how long this service takes no grant from a store that may have forgotten earlier ones. That
 * is its {@code sitOut} option, or the longest lease that another client was seen to use, if that
 * is longer. Thread-safe.
 */
public final class SitOut {
  private static final Logger LOG = LoggerFactory.getLogger(SitOut.class);

  private final StoreContext context;
  private final Duration option;
  private volatile Duration longestLease = Duration.ZERO;
  private OptionalLong missedSince = OptionalLong.empty();

  /** An option of zero turns the sit-out off. */
  public SitOut(StoreContext context, Duration option) {
    this.context = context;
    this.option = option;
  }

  /**
   * The {@code sitOut} option: for how long a store that may have forgotten grants gives none. It
   * does not shrink with this service's term, because the forgotten grant may be that of another
   * service with the default one.
   *
   * @throws IllegalArgumentException if it is shorter than the term, and not zero
   */
  public static Duration optionOf(StoreContext context) {
    Duration term = context.term();
    Duration sitOut = context.url().duration("sitOut").orElse(StoreContext.DEFAULT_TERM);
    if (!sitOut.isZero() && sitOut.compareTo(term) < 0) {
      throw new IllegalArgumentException(
          ("lease=%1$dms is longer than the sit-out of %2$dms, so a lease could outlive a restart"
                  + " or failover that forgot it. Set sitOut=%1$dms on every client of this store,"
                  + " or opt out with sitOut=0s")
              .formatted(term.toMillis(), sitOut.toMillis()));
    }
    return sitOut;
  }

  /** The reply of a store that is sitting out. */
  public static Reply.Withheld reply(String store, Duration remaining) {
    return new Reply.Withheld(
        ("%s has just started, been promoted or lost data and may have forgotten live grants, so it gives"
                + " none for another %d ms (opt out with sitOut=0s)")
            .formatted(store, remaining.toMillis()),
        remaining);
  }

  public Duration option() {
    return option;
  }

  /** The sit-out that is in force now. */
  public Duration length() {
    Duration longest = longestLease;
    return option.isZero() || option.compareTo(longest) >= 0 ? option : longest;
  }

  /**
   * Takes note of the longest lease that the store now knows of. A store that stops reporting a
   * lease may have lost its data, so that lease is remembered for as long as it could last.
   */
  public synchronized void noteLongestLease(Duration reported) {
    long now = context.scheduler().now();
    long since = missedSince.orElse(now);
    if (reported.compareTo(longestLease) >= 0 || now - since > longestLease.toNanos()) {
      longestLease = reported;
      missedSince = OptionalLong.empty();
    } else {
      missedSince = OptionalLong.of(since);
    }
  }

  /**
   * For {@link Backend#open}: refuses a service whose option is on, but is shorter than a lease
   * that has been noted.
   */
  public void requireToCoverEveryLease() {
    Duration needed = length();
    if (!needed.equals(option)) {
      throw new LockUnavailableException(
          ("Cannot use %1$s: another client has lease=%2$dms, which is longer than this one's"
                  + " sit-out of %3$dms, so its lease could outlive a restart or failover that"
                  + " forgot it. Set sitOut=%2$dms on every client of this store, or opt out with"
                  + " sitOut=0s")
              .formatted(context.url(), needed.toMillis(), option.toMillis()));
    }
  }

  /**
   * For {@link Backend#open}: waits for the rest of a sit-out that began on a store without
   * Locktrial's state, so that a program's first call need not.
   */
  public void awaitFirstGrant(Duration remaining) {
    await(
        remaining,
        "Waiting {} ms before the first lock: {} has no Locktrial state of this release, so it may"
            + " have replaced a server whose locks are still held. In development, opt out with"
            + " sitOut=0s");
  }

  /** For {@link Backend#open}: gives running clients the time to note this service's lease. */
  void awaitOtherClients(Duration time) {
    await(
        time,
        "Waiting {} ms before the first lock, so that clients of {} whose sit-out is shorter than"
            + " this lease can lengthen it. Set the same sitOut on every client");
  }

  private void await(Duration time, String message) {
    if (option.isZero() || time.isZero()) {
      return;
    }
    LOG.warn(message, time.toMillis(), context.url());
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LockInterruptedException("Interrupted while connecting to " + context.url(), e);
    }
  }
}
