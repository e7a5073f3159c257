package dev.locktrial.spring;

import dev.locktrial.Lease;
import dev.locktrial.support.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A lease that a call's work and its transactions all use. The last user closes it. Thread-safe.
 */
final class SharedLease {
  /** A release waits for the store, which an event loop must not do. */
  static final Executor RELEASES = Executors.newCachedThreadPool(new Threads().named("release"));

  final LockedCall call;

  private final AtomicInteger users = new AtomicInteger(1);

  SharedLease(Lease lease) {
    this.call = new LockedCall(lease);
  }

  /** Adds a user, unless the lease has been closed. */
  boolean retain() {
    return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  /** Ends one use, and throws if the lease was lost by then. */
  void release() {
    // Read first, since another user may close it straight after the count falls.
    boolean valid = call.lease.isValid();
    if (users.decrementAndGet() == 0) {
      call.lease.close();
    } else if (!valid) {
      throw CurrentLease.lost(call.lease);
    }
  }

  /**
   * Ends one use without blocking. It is the last use only after a cancellation, when nobody is
   * left to be told of a loss.
   */
  void releaseAsync() {
    if (users.decrementAndGet() == 0) {
      CompletableFuture.runAsync(call.lease::close, RELEASES);
    }
  }
}
