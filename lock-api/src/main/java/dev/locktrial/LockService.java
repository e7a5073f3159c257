package dev.locktrial;

import dev.locktrial.engine.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A connection to one lock store, chosen by URL. It is thread-safe: share one across a process. Two
 * services share nothing, so two in one JVM behave as two processes do.
 */
public interface LockService extends AutoCloseable {
  /** The longest lock name, in {@code char}s. */
  int MAX_NAME_LENGTH = 4096;

  /** The most arrivals at a latch, and names of a multi-lock. */
  int MAX_COUNT = 10_000;

  /** The most permits of a semaphore. Each call costs the store time for every holder. */
  int MAX_PERMITS = 1000;

  /**
   * Connects to the store that the URL names.
   *
   * @throws IllegalArgumentException if the URL, its scheme or an option is not valid
   * @throws LockUnavailableException if the store is unreachable, refuses the credentials, or is
   *     set up in a way that breaks locks
   */
  static LockService connect(String url) {
    return builder(url).build();
  }

  /** Starts from a URL, to add options in code. They override the URL's parameters. */
  static Builder builder(String url) {
    return new Builder(url);
  }

  /**
   * Returns the lock that admits one holder at a time. Threads of one service get it in arrival
   * order, and services take turns. This call does no I/O.
   *
   * @param name any non-empty string of up to {@link #MAX_NAME_LENGTH} characters
   */
  DistributedLock mutex(String name);

  /**
   * The same lock as {@link #mutex}, granted strictly in the order in which the store was asked,
   * across processes. Past 64 waiters in one service, the rest ask as those are served.
   */
  DistributedLock fairMutex(String name);

  /**
   * The {@link #mutex} of each name, all or none, under one deadline. Callers cannot deadlock,
   * whatever order they list the names in. {@link Lease#fencingToken(String)} gives each token.
   *
   * @param names from one to {@link #MAX_COUNT}; a repeated name counts once
   */
  DistributedLock multiLock(String... names);

  /** A lock for many readers or one writer. It is separate from the mutex of the same name. */
  DistributedReadWriteLock readWriteLock(String name);

  /**
   * A lock that admits up to {@code permits} holders, from one to {@link #MAX_PERMITS}. A crashed
   * holder's permit comes back. While others hold it or wait for it with a different number, taking
   * it throws {@link IllegalStateException}.
   */
  DistributedLock semaphore(String name, int permits);

  /**
   * The same {@link #semaphore}, with leases that are lost and released once they have lasted the
   * given time.
   */
  DistributedLock expiringSemaphore(String name, int permits, Duration lifetime);

  /** A latch that opens after {@code count} arrivals, from zero to {@link #MAX_COUNT}. */
  Latch latch(String name, int count);

  /**
   * The kinds that this backend can do safely. Creating any other throws {@link
   * UnsupportedOperationException}.
   */
  Set<Kind> kinds();

  /** What this backend promises with the options in force. */
  Guarantees guarantees();

  /**
   * Ends every lease as lost and releases it, fails every waiter with {@link
   * LockUnavailableException}, and closes all connections and threads. Idempotent.
   */
  @Override
  void close();

  /**
   * Closes the service without taking a lock from code that still runs under it. It grants nothing
   * more, goes on renewing the open leases, and closes after the last one. It does not wait for
   * that.
   *
   * <p>A lease that the calling thread took with {@code acquire} or {@code tryAcquire} does not
   * keep the service open, since nobody else would close it.
   */
  default void closeWhenIdle() {
    close();
  }

  /** Collects options for a service. Not thread-safe. */
  final class Builder {
    private final String url;
    private final Map<String, String> options = new LinkedHashMap<>();

    private final List<LockListener> listeners = new ArrayList<>();

    private Builder(String url) {
      this.url = Objects.requireNonNull(url, "url");
    }

    /** Sets the term: how long a lock outlives a holder that stops renewing it. Default 10 s. */
    public Builder lease(Duration term) {
      return option("lease", term.toMillis() + "ms");
    }

    /** Sets any option that the backend takes as a URL parameter. The value needs no escaping. */
    public Builder option(String name, String value) {
      options.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value"));
      return this;
    }

    /** Adds one who hears of each wait, hold and loss. */
    public Builder listener(LockListener listener) {
      listeners.add(Objects.requireNonNull(listener, "listener"));
      return this;
    }

    /** Connects, and fails as {@link LockService#connect} does. */
    public LockService build() {
      return Engine.connect(url, options, listeners);
    }
  }
}
