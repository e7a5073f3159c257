package dev.locktrial.spi;

import dev.locktrial.support.Failures;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Listens for a store's wake-ups on one connection, from the first time that a claim has to wait.
 * While it has no connection, waiters poll quickly instead. Thread-safe.
 */
public final class Subscriber implements AutoCloseable {
  /** How often a waiter asks when no wake-up can reach it. */
  public static final Duration QUICK_POLL = Duration.ofMillis(25);

  private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);
  private static final long NANOS_PER_STAMP = 1_000_000;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  /** A connection on which wake-ups arrive. */
  public interface Feed {
    /**
     * Blocks until there are messages. Each is the id of a claim to wake or, for one that has been
     * granted, "id sequence stamp".
     */
    List<String> next() throws Exception;

    /** Closes the connection at once, and makes a running {@link #next} fail. Idempotent. */
    void close();
  }

  /** Opens feeds. */
  public interface Source {
    /** Returns once the subscription has taken effect. */
    Feed open(Duration timeout) throws Exception;
  }

  private final StoreContext context;
  private final Source source;
  private final long origin;
  private volatile @Nullable Feed feed;
  private @Nullable Thread thread;
  private boolean closed;

  public Subscriber(StoreContext context, Source source) {
    this.context = context;
    this.source = source;
    this.origin = context.scheduler().now() - NANOS_PER_STAMP;
  }

  /** Makes sure that a waiter who got this reply learns of a release, by push or by polling. */
  public Reply.Busy cover(Reply.Busy busy) {
    if (feed != null) {
      return busy;
    }
    synchronized (this) {
      if ((thread == null || !thread.isAlive()) && !closed) {
        // An Error can have ended the last one, or have kept it from starting.
        thread = context.threads().named("wake-ups").newThread(this::listen);
        thread.start();
      }
    }
    return new Reply.Busy(QUICK_POLL);
  }

  /**
   * The current time as a positive number, or zero while no message could arrive. A store keeps it
   * with a waiting claim, and sends it back if a release passes the lock to that claim. The lease
   * then counts from that time, since the store has timed the claim from its last request.
   */
  public long stamp() {
    return feed == null ? 0 : (context.scheduler().now() - origin) / NANOS_PER_STAMP;
  }

  /** Drops the connection and makes another. A silent one would never fail by itself. */
  public void reconnect() {
    Feed open = feed;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      if (thread != null) {
        thread.interrupt();
      }
    }
    reconnect();
  }

  private void listen() {
    long pause = 0;
    while (!isClosed()) {
      try {
        Thread.sleep(pause);
        pause = Math.min(LONGEST_PAUSE_MILLIS, pause * 2 + 25);
        Feed open = source.open(StoreContext.CONNECT_TIMEOUT);
        pause = 25;
        relay(open);
      } catch (Exception e) {
        LOG.debug("No wake-ups from {}, so waiters poll: {}", context.url(), Failures.describe(e));
      }
    }
  }

  private void relay(Feed open) throws Exception {
    feed = open;
    try {
      context.events().wakeAll();
      while (!isClosed()) {
        open.next().forEach(this::deliver);
      }
    } finally {
      feed = null;
      open.close();
      context.events().wakeAll();
    }
  }

  private void deliver(String message) {
    String[] parts = message.split(" ", -1);
    if (parts.length == 3) {
      long askedAt = origin + Long.parseLong(parts[2]) * NANOS_PER_STAMP;
      context.events().granted(parts[0], new Reply.Granted(Long.parseLong(parts[1])), askedAt);
    } else {
      context.events().wake(parts[0]);
    }
  }

  private synchronized boolean isClosed() {
    return closed;
  }
}
