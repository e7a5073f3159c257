package dev.locktrial.zookeeper;

import dev.locktrial.sitout.SitOut;
import dev.locktrial.zookeeper.layout.FormatNode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Times the sit-out of a new root, whose predecessor may have granted leases that are still valid.
 * One serves all of a service's sessions. It does not use the scheduler's clock, on which a step of
 * the wall clock would cut the sit-out short. Thread-safe.
 */
final class SitOutTimer {
  private final SitOut sitOut;

  private volatile @Nullable FormatNode known;
  private volatile long endsAt;
  private volatile long lastSeenAt;

  SitOutTimer(SitOut sitOut) {
    this.sitOut = sitOut;
    endsAt = System.nanoTime();
  }

  /**
   * Starts the timer if the root is not the one that was last seen.
   *
   * @param term for how long this session's grants last. It can exceed every lease option, since a
   *     server lengthens a session timeout that is below its minimum.
   */
  synchronized void note(FormatNode found, Duration term) {
    FormatNode before = known;
    known = found;
    // A root of format 1 does not show its age, so it counts as new only if it replaces another.
    boolean mayBeNew = before == null ? found.hasRanges() : !found.isSameNodeAs(before);
    if (mayBeNew && !sitOut.option().isZero()) {
      long length = Math.max(sitOut.length().toNanos(), term.toNanos());
      long age = found.age().toNanos();
      // If the new root existed while the old one still served, its age does not count: the old
      // root's last grants may be younger.
      boolean servedBeside = before != null && age > System.nanoTime() - lastSeenAt;
      endsAt = System.nanoTime() + length - (servedBeside ? 0 : age);
    }
    noteRootUnchanged();
  }

  void noteRootUnchanged() {
    lastSeenAt = System.nanoTime();
  }

  Duration remaining() {
    return Duration.ofNanos(Math.max(0, endsAt - System.nanoTime()));
  }

  /** Whether the root that was last seen takes its tokens from the clock. */
  boolean rootHasRanges() {
    FormatNode format = known;
    return format != null && format.hasRanges();
  }
}
