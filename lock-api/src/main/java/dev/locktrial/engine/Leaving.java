package dev.locktrial.engine;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What follows from the end of a lease.
 *
 * @param release null if the grant stays with other leases of this service
 * @param own whether it was this lease's end that set the release off
 */
record Leaving(@Nullable Release release, boolean own) {
  /** Waits for the release, and returns whether the store said that the grant was already gone. */
  boolean findsGrantGone(long until) {
    if (release == null) {
      return false;
    }
    release.await(until);
    return own && release.foundMissing();
  }

  CompletableFuture<?> attempted() {
    return release == null ? CompletableFuture.completedFuture(true) : release.attempted;
  }
}
