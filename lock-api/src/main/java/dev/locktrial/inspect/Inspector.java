package dev.locktrial.inspect;

import dev.locktrial.engine.Inspection;
import java.util.List;
import java.util.Map;

/**
 * Reads the servers that a lock URL names. It writes nothing and takes no lock, so it also works on
 * servers that {@code connect} refuses. Each call has its own connections. Thread-safe.
 *
 * <p>A call throws {@link dev.locktrial.LockUnavailableException} if it can read nothing at all,
 * and {@link UnsupportedOperationException} for a backend with no servers, such as {@code memory:}.
 */
public interface Inspector {
  /** Throws {@link IllegalArgumentException} if the URL, its scheme or an option is not valid. */
  static Inspector of(String url) {
    return of(url, Map.of());
  }

  /** The same, with options that override the URL's and need no escaping. */
  static Inspector of(String url, Map<String, String> options) {
    return new Inspection(url, options);
  }

  /**
   * Who holds each lock, and then who waits, in order. Threads of one service that wait for one
   * mutex share a claim, and so appear once.
   */
  List<Claimant> holders();

  /** The same, for the locks of every kind that have this name. */
  List<Claimant> holders(String name);

  /** What the servers' settings and the URL's options mean for locks, worst first. */
  List<Finding> diagnose();
}
