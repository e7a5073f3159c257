package dev.locktrial.trial.support;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Closes things in the reverse of the order in which they were added, even if one fails. */
public final class Closer implements AutoCloseable {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  public synchronized <T extends AutoCloseable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  /** Forgets a resource without closing it. */
  public synchronized void remove(AutoCloseable resource) {
    open.remove(resource);
  }

  @Override
  public synchronized void close() throws IOException {
    IOException failure = null;
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        failure = failure != null ? failure : new IOException("Could not clean up: " + e, e);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
