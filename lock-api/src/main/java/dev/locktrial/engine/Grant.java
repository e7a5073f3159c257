package dev.locktrial.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.support.Failures;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A granted claim: how long it is valid, its renewal, and its loss. Thread-safe. */
final class Grant {
  static final int MOST_LEASES = 1 << Reply.Granted.HAND_OFF_BITS;

  /** How long threads of this service may pass a grant around before the next service's turn. */
  private static final long TURN = Duration.ofMillis(10).toNanos();

  final Claim claim;
  private final StoreClient store;
  private final Consumer<Grant> whenLost;
  private final long firstToken;
  private final long grantedAt;
  private final @Nullable Duration lifetime;

  /** Guarded by the monitor of its queue. */
  private int leases;

  private volatile boolean keptByHolder;
  private volatile long validUntil;
  private volatile @Nullable String lossReason;

  @GuardedBy("this")
  private long lastAskedAt;

  @GuardedBy("this")
  private boolean stopped;

  @GuardedBy("this")
  private int failures;

  @GuardedBy("this")
  private @Nullable Throwable lastFailure;

  @GuardedBy("this")
  private Scheduler.@Nullable Timer timer;

  Grant(
      Claim claim,
      Reply.Granted granted,
      long sentAt,
      @Nullable Duration lifetime,
      StoreClient store,
      Consumer<Grant> whenLost) {
    this.lifetime = lifetime;
    this.claim = claim;
    this.store = store;
    this.whenLost = whenLost;
    this.firstToken = granted.firstToken();
    this.grantedAt = store.now();
    extend(sentAt);
  }

  /**
   * The store's term began no earlier than the request was sent. The margin of a twentieth allows
   * for clocks that run at different rates, and lets listeners run before a successor is granted.
   */
  static long validUntil(long sentAt, StoreClient store) {
    long term = store.termNanos();
    return sentAt + term - term / 20;
  }

  /** Whether another lease may be made from this grant. The first may, however late. */
  boolean mayPassOn() {
    return isLive()
        && (leases == 0
            || (leases < MOST_LEASES && !keptByHolder && store.now() - grantedAt < TURN));
  }

  void neverPassOn() {
    keptByHolder = true;
  }

  long nextToken() {
    return firstToken + leases++;
  }

  /** Like {@link #isValid}, but it does not act on an expiry, so it is safe under a monitor. */
  boolean isLive() {
    long until = validUntil;
    return store.now() - until < 0 && lossReason == null;
  }

  boolean isValid() {
    if (isLive()) {
      return true;
    }
    // Look again under the monitor, which a renewal also takes. Otherwise one could extend the
    // lease just after this call had reported it invalid.
    String reason;
    synchronized (this) {
      if (isLive()) {
        return true;
      }
      reason = whyExpired();
    }
    lose(reason);
    return false;
  }

  @Nullable String lossReason() {
    return lossReason;
  }

  void lose(String reason) {
    synchronized (this) {
      if (lossReason != null) {
        return;
      }
      lossReason = reason;
      stopRenewing();
    }
    whenLost.accept(this);
  }

  synchronized void stopRenewing() {
    stopped = true;
    if (timer != null) {
      timer.cancel();
    }
  }

  /** Renews if that is well overdue, because an {@link Error} dropped a timer or an answer. */
  void renewIfStalled() {
    synchronized (this) {
      if (store.now() - lastAskedAt < store.termNanos() * 2 / 5
          || !store.isPastTimeout(lastAskedAt)) {
        return;
      }
    }
    renew();
  }

  @GuardedBy("this")
  private String whyExpired() {
    if (lifetime != null && validUntil == grantedAt + lifetime.toNanos()) {
      return "its " + lifetime.toMillis() + " ms are over";
    }
    return "it was not renewed in time"
        + (lastFailure == null ? "" : " (" + Failures.describe(lastFailure) + ")");
  }

  private synchronized void extend(long sentAt) {
    long until = validUntil(sentAt, store);
    validUntil = lifetime == null ? until : earlier(until, grantedAt + lifetime.toNanos());
    lastAskedAt = sentAt;
    failures = 0;
    lastFailure = null;
    schedule(earlier(sentAt + store.termNanos() / 3, validUntil), this::renew);
  }

  private static long earlier(long one, long other) {
    return one - other < 0 ? one : other;
  }

  private void renew() {
    if (!isValid()) {
      return;
    }
    synchronized (this) {
      if (stopped) {
        return;
      }
      // If no reply comes in time, this timer reports the loss.
      schedule(validUntil, this::isValid);
      lastAskedAt = store.now();
    }
    store.send(Operation.RENEW, claim, OptionalLong.empty(), this::renewed);
  }

  private void renewed(Answer answer) {
    if (answer.reply() == Reply.Found.NOT_HELD) {
      lose("the store no longer has it");
      return;
    }
    synchronized (this) {
      if (stopped || !isLive()) {
        return;
      }
      if (answer.reply() == Reply.Found.HELD) {
        extend(answer.sentAt());
      } else {
        lastFailure = answer.failure();
        schedule(earlier(store.retryTime(++failures), validUntil), this::renew);
      }
    }
  }

  @GuardedBy("this")
  private void schedule(long time, Runnable task) {
    if (timer != null) {
      timer.cancel();
    }
    timer = store.at(time, task);
  }
}
