package dev.locktrial.zookeeper;

import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.zookeeper.KeeperException;

/**
 * Proves that the leader has heard from this session recently, and so will not expire it soon.
 * Thread-safe.
 *
 * <p>The problem: a follower can answer this client while the leader, which alone expires sessions,
 * has not heard of it for almost a whole timeout. A follower reports its clients' activity only
 * when the leader pings it, and a forwarded write does not count as activity. The proof is a
 * timeline, in which a <em>beat</em> is a {@code sync}:
 *
 * <ol>
 *   <li>At time <i>t</i>, the client sends a beat. The follower notes that the session is active.
 *   <li>Within one ping interval of that beat's answer, the leader sends a ping.
 *   <li>After that interval, the client sends another beat. Its answer comes from the leader,
 *       behind the ping. So the follower has replied to the ping, and has <em>relayed</em> the
 *       first beat.
 *   <li>The client then sends a write, which travels to the leader behind that reply. It commits,
 *       so the leader still had a quorum and the session. Now <i>t</i> is <em>proven</em>: the
 *       session lives until <i>t</i> plus the timeout. A later leader starts every timeout afresh.
 * </ol>
 *
 * <p>A new connection does the work of the first three steps, since the leader itself accepts it.
 */
final class Heartbeat {
  private static final int BEATS_PER_TIMEOUT = 16;

  /** A share of the timeout, with a margin: there are two pings a tick and at least two ticks. */
  private static final double PING_INTERVAL = 0.28;

  /** A grant's share of the timeout. The rest allows for a proof that is five or six beats old. */
  private static final double TERM = 0.6;

  private static final long HURRIED_INTERVAL = Duration.ofMillis(20).toNanos();

  private record Beat(long sentAt, long answeredAt) {}

  private record Wait(long sentAt, CompletableFuture<Boolean> done) {}

  private final Scheduler scheduler;
  private final Supplier<CompletableFuture<?>> sync;
  private final RepeatingTask regularBeats;
  private final Queue<Beat> unrelayed = new ArrayDeque<>();
  private final Queue<Wait> waits =
      new PriorityQueue<>((one, other) -> Long.signum(one.sentAt - other.sentAt));

  /** In nanoseconds, and zero until the first connection. */
  private long timeout;

  private long relayed;
  private long proven;
  private boolean hurrying;
  private boolean stopped;
  private volatile long lastEndedAt = System.nanoTime();

  Heartbeat(Scheduler scheduler, Supplier<CompletableFuture<?>> sync) {
    this.scheduler = scheduler;
    this.sync = sync;
    regularBeats = new RepeatingTask(scheduler, this::beat);
    relayed = scheduler.now() - Duration.ofDays(365).toNanos();
    proven = relayed;
  }

  /** How long a session is certain to outlive a request that it {@link #covers}. */
  static Duration term(Duration sessionTimeout) {
    return Duration.ofNanos((long) (sessionTimeout.toNanos() * TERM));
  }

  /** The leader has accepted the session on a connection that was begun at the given time. */
  void connected(long since, Duration sessionTimeout) {
    synchronized (this) {
      boolean first = timeout == 0;
      timeout = first ? sessionTimeout.toNanos() : Math.min(timeout, sessionTimeout.toNanos());
      relayed = later(relayed, since);
      regularBeats.repeatEvery(timeout / BEATS_PER_TIMEOUT);
    }
    endWaits();
    beat();
  }

  void resumeIfStalled() {
    regularBeats.resumeIfStalled();
  }

  /** The nanoseconds since a beat was last answered or failed. */
  long silence() {
    return System.nanoTime() - lastEndedAt;
  }

  /** The time that a write which is sent from now on will prove, if it commits. */
  synchronized long relayed() {
    return relayed;
  }

  /** A write has committed, and {@link #relayed} gave this value before it was sent. */
  synchronized void committed(long relayedBefore) {
    proven = later(proven, relayedBefore);
  }

  /** Whether the session is proven to live for a term after the given time. */
  synchronized boolean covers(long sentAt) {
    return suffices(proven, sentAt);
  }

  /** Completes, normally at once, when the next write to commit will cover the given time. */
  CompletableFuture<Boolean> readyToCover(long sentAt) {
    Wait wait = new Wait(sentAt, new CompletableFuture<>());
    synchronized (this) {
      if (stopped) {
        return CompletableFuture.failedFuture(new KeeperException.SessionExpiredException());
      }
      if (suffices(relayed, sentAt)) {
        return CompletableFuture.completedFuture(true);
      }
      waits.add(wait);
      hurry(0);
    }
    return wait.done;
  }

  void stop() {
    regularBeats.stop();
    List<Wait> failed;
    synchronized (this) {
      stopped = true;
      failed = List.copyOf(waits);
      waits.clear();
    }
    Exception expired = new KeeperException.SessionExpiredException();
    failed.forEach(wait -> wait.done.completeExceptionally(expired));
  }

  /** Adds a beat between the regular ones, so that a request waits no longer than it must. */
  private void hurry(long delay) {
    if (!hurrying) {
      hurrying = true;
      scheduler.at(
          scheduler.now() + delay, () -> beat().whenComplete((_, e) -> hurried(e == null)));
    }
  }

  private synchronized void hurried(boolean answered) {
    hurrying = false;
    if (answered && !waits.isEmpty()) {
      hurry(HURRIED_INTERVAL);
    }
  }

  private CompletableFuture<?> beat() {
    long sentAt = scheduler.now();
    CompletableFuture<?> reply = sync.get();
    reply.whenComplete((_, _) -> lastEndedAt = System.nanoTime());
    return reply.thenRun(() -> answered(new Beat(sentAt, scheduler.now())));
  }

  private void answered(Beat beat) {
    synchronized (this) {
      while (!unrelayed.isEmpty()
          && beat.sentAt - unrelayed.element().answeredAt >= (long) (timeout * PING_INTERVAL)) {
        relayed = later(relayed, unrelayed.remove().sentAt);
      }
      if (timeout > 0) {
        unrelayed.add(beat);
      }
    }
    endWaits();
  }

  private void endWaits() {
    List<Wait> over = new ArrayList<>();
    synchronized (this) {
      while (!waits.isEmpty() && suffices(relayed, waits.element().sentAt)) {
        over.add(waits.remove());
      }
      if (!waits.isEmpty()) {
        hurry(HURRIED_INTERVAL);
      }
    }
    over.forEach(wait -> wait.done.complete(true));
  }

  private boolean suffices(long heardAt, long sentAt) {
    return timeout > 0 && sentAt - heardAt <= timeout - (long) (timeout * TERM);
  }

  private static long later(long one, long other) {
    return one - other > 0 ? one : other;
  }
}
