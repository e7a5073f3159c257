package dev.locktrial.spring;

import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts the leases of a service that code still runs under, so that the service can close after
 * the last. If the process ends first, they lapse within a term. Thread-safe.
 */
final class OpenLeases {
  private static final Logger LOG = LoggerFactory.getLogger(OpenLeases.class);

  private enum State {
    RUNNING,
    CLOSING_AFTER_LAST,
    CLOSED
  }

  private final LockService service;
  private final Set<TrackedLease> handles = ConcurrentHashMap.newKeySet();

  // Both are guarded by this.
  private State state = State.RUNNING;
  private int count;

  OpenLeases(LockService service) {
    this.service = service;
  }

  /** Throws if the grant came too late: the service is closing, and will release it. */
  synchronized void add() {
    if (state == State.CLOSED) {
      throw new LockUnavailableException("The lock service is closed");
    }
    count++;
  }

  void add(TrackedLease handle) {
    add();
    handles.add(handle);
  }

  synchronized void remove() {
    if (--count == 0 && state == State.CLOSING_AFTER_LAST) {
      state = State.CLOSED;
      // Closing waits for the service's threads, and this may be one of them.
      SharedLease.RELEASES.execute(service::close);
    }
  }

  /** Idempotent. */
  void remove(TrackedLease handle) {
    if (handles.remove(handle)) {
      remove();
    }
  }

  /**
   * Closes the service now if no lease is open. A handle that this thread took and left open does
   * not count: it was meant to last as long as the application, and nobody else will close it.
   */
  void closeServiceAfterLast() {
    for (TrackedLease handle : handles) {
      if (handle.belongsToThisThread() || !handle.isValid()) {
        remove(handle);
      }
    }
    int open;
    synchronized (this) {
      open = count;
      state = open == 0 ? State.CLOSED : State.CLOSING_AFTER_LAST;
    }
    if (open == 0) {
      service.close();
    } else {
      LOG.warn(
          "The application has shut down with {} leases open. {} keeps them until they are closed or the process ends",
          open,
          service);
    }
  }
}
