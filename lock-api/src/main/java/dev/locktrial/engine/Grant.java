package dev.locktrial.engine;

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
  private static final long SLICE = Duration.ofMillis(10).toNanos();

  final Claim claim;
  private final StoreLine line;
  private final Consumer<Grant> whenLost;
  private final long firstToken;
  private final long grantedAt;
  private final @Nullable Duration lifetime;

  /** Guarded by the gate. */
  private int leases;

  private volatile boolean reserved;
  private volatile long validUntil;
  private volatile @Nullable String lossReason;
  private long lastAskedAt;
  private boolean ended;
  private int failures;
  private @Nullable Throwable lastFailure;
  private Scheduler.@Nullable Timer timer;

  Grant(
      Claim claim,
      Reply.Granted granted,
      long sentAt,
      @Nullable Duration lifetime,
      StoreLine line,
      Consumer<Grant> whenLost) {
    this.lifetime = lifetime;
    this.claim = claim;
    this.line = line;
    this.whenLost = whenLost;
    this.firstToken = granted.firstToken();
    this.grantedAt = line.now();
    extend(sentAt);
  }

  /**
   * The store's term began no earlier than the request was sent. The margin of a twentieth allows
   * for clocks that run at different rates, and lets listeners run before a successor is granted.
   */
  static long validUntil(long sentAt, StoreLine line) {
    long term = line.termNanos();
    return sentAt + term - term / 20;
  }

  /** Whether another lease may be made from this grant. The first may, however late. */
  boolean admitsAnother() {
    return isLive()
        && (leases == 0 || (leases < MOST_LEASES && !reserved && line.now() - grantedAt < SLICE));
  }

  /** Keeps it from passing to another lease. */
  void reserve() {
    reserved = true;
  }

  long nextToken() {
    return firstToken + leases++;
  }

  /** Like {@link #isValid}, but it does not act on an expiry, so it is safe under a monitor. */
  boolean isLive() {
    long until = validUntil;
    return line.now() - until < 0 && lossReason == null;
  }

  boolean isValid() {
    if (isLive()) {
      return true;
    }
    // Settled under the monitor, so that a renewal cannot make true what was once reported false.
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
      end();
    }
    whenLost.accept(this);
  }

  /** Stops renewing. */
  synchronized void end() {
    ended = true;
    if (timer != null) {
      timer.cancel();
    }
  }

  /** Renews if that is well overdue, because an {@link Error} dropped a timer or an answer. */
  void renewIfStalled() {
    synchronized (this) {
      if (line.now() - lastAskedAt < line.termNanos() * 2 / 5 || !line.isPastTimeout(lastAskedAt)) {
        return;
      }
    }
    renew();
  }

  private String whyExpired() {
    if (lifetime != null && validUntil == grantedAt + lifetime.toNanos()) {
      return "its " + lifetime.toMillis() + " ms are over";
    }
    return "it was not renewed in time"
        + (lastFailure == null ? "" : " (" + Failures.describe(lastFailure) + ")");
  }

  private synchronized void extend(long sentAt) {
    long until = validUntil(sentAt, line);
    validUntil = lifetime == null ? until : earlier(until, grantedAt + lifetime.toNanos());
    lastAskedAt = sentAt;
    failures = 0;
    lastFailure = null;
    schedule(earlier(sentAt + line.termNanos() / 3, validUntil), this::renew);
  }

  private static long earlier(long one, long other) {
    return one - other < 0 ? one : other;
  }

  private void renew() {
    if (!isValid()) {
      return;
    }
    synchronized (this) {
      if (ended) {
        return;
      }
      // The loss is noticed by the clock, however long the reply takes.
      schedule(validUntil, this::isValid);
      lastAskedAt = line.now();
    }
    line.send(Operation.RENEW, claim, OptionalLong.empty(), this::renewed);
  }

  private void renewed(StoreLine.Answer answer) {
    if (answer.reply() == Reply.Found.NOT_HELD) {
      lose("the store no longer has it");
      return;
    }
    synchronized (this) {
      if (ended || !isLive()) {
        return;
      }
      if (answer.reply() == Reply.Found.HELD) {
        extend(answer.sentAt());
      } else {
        lastFailure = answer.failure();
        schedule(earlier(line.retryTime(++failures), validUntil), this::renew);
      }
    }
  }

  private void schedule(long time, Runnable task) {
    if (timer != null) {
      timer.cancel();
    }
    timer = line.at(time, task);
  }
}
