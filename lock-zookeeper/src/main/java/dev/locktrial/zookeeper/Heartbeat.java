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
 * Proves how recently the leader has heard from this session, and so how long it must live.
 * Thread-safe.
 *
 * <p>The leader expires a session one timeout after it last heard of it. A follower passes on a
 * session's activity only in its replies to the leader's pings, and a forwarded write does not
 * count as activity. So an answer proves nothing about the request that it answers. Three steps do:
 *
 * <ol>
 *   <li>A beat is sent at time <i>t</i> and answered. The follower has noted it.
 *   <li>Another beat is sent more than a ping interval after that, and answered. Beats go through
 *       the leader, behind its pings, so the follower has <em>relayed</em> the first beat.
 *   <li>A write is then sent, and commits. It travelled behind the relay, to a leader that still
 *       had a quorum and the session. So <i>t</i> is <em>proven</em>: the session lives until
 *       <i>t</i> plus the timeout. A later leader starts every timeout afresh.
 * </ol>
 *
 * <p>A new connection does the work of the first two steps, since the leader itself accepts it.
 */
final class Heartbeat {
  private static final int BEATS_PER_TIMEOUT = 16;

  /** Pings come twice a tick and a timeout is at least two ticks: a quarter, and some to spare. */
  private static final double PING_INTERVAL = 0.28;

  /** The rest of the timeout covers the age of the proof, which is five or six beats. */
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

  /** For how many nanoseconds no beat has ended, well or not. */
  long silence() {
    return System.nanoTime() - lastEndedAt;
  }

  /** What a write that is sent from now on will prove, if it commits. */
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
          scheduler.now() + delay, () -> beat().whenComplete((done, e) -> hurried(e == null)));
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
    reply.whenComplete((done, failure) -> lastEndedAt = System.nanoTime());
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
