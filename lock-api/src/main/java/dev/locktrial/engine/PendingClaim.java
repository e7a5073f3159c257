package dev.locktrial.engine;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.support.Failures;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A claim that the store has yet to grant. It asks, and then rests until a wake-up, the time that
 * the store suggested, or the next poll. The monitor of its queue guards it.
 */
final class PendingClaim {
  private static final long POLL = Duration.ofMillis(500).toNanos();
  private static final long SHORTEST_REST = Duration.ofMillis(1).toNanos();

  /** A "busy" this fresh answers a waiter with no request, while others keep the claim queued. */
  private static final long FRESH = Duration.ofMillis(50).toNanos();

  /** A "busy" this recent answers a waiter whose last request is slow. It spans one poll. */
  private static final long RECENT = Duration.ofMillis(850).toNanos();

  private sealed interface Phase {}

  /** It should ask now. */
  private record Due() implements Phase {}

  private record Resting(Scheduler.Timer timer) implements Phase {}

  /**
   * A request is on its way. The rest is what has happened since it was sent.
   *
   * @param woken a wake-up came, which a "busy" in reply may be older than
   * @param revoked the store took the claim away, which a grant in reply may be older than
   * @param passedOn a grant that came unasked. It waits, since its release must not overtake the
   *     request.
   */
  private record Asking(
      Operation operation, boolean woken, boolean revoked, @Nullable Answer passedOn)
      implements Phase {}

  final Claim claim;
  private final StoreClient store;
  private final Runnable wake;
  private Phase phase = new Due();
  private long askedAt;
  private boolean inStore;
  private int failures;
  private @Nullable Answer last;

  PendingClaim(Claim claim, StoreClient store, Runnable wake) {
    this.claim = claim;
    this.store = store;
    this.wake = wake;
    this.askedAt = store.now();
  }

  /** Returns the operation to send, if it is time to ask. */
  @Nullable Operation ask(boolean keepPlace) {
    if (!(phase instanceof Due)) {
      return null;
    }
    Operation operation = keepPlace ? Operation.QUEUE : Operation.TRY;
    askedAt = store.now();
    inStore = true;
    phase = new Asking(operation, false, false, null);
    return operation;
  }

  /** Makes it ask again as soon as it can. */
  void wake() {
    stopResting();
    phase =
        phase instanceof Asking asking
            ? new Asking(asking.operation, true, asking.revoked, asking.passedOn)
            : new Due();
  }

  void revoke() {
    if (phase instanceof Asking asking) {
      phase = new Asking(asking.operation, asking.woken, true, null);
    }
  }

  /** Takes in the answer to its request, and returns a grant if it now has one that it can use. */
  @Nullable Answer answered(Answer answer) {
    Asking asked = (Asking) phase;
    last = answer;
    phase = new Due();
    if (answer.reply() instanceof Reply.Granted && !asked.revoked && isFresh(answer)) {
      return answer;
    }
    if (asked.passedOn != null && isFresh(asked.passedOn)) {
      return asked.passedOn;
    }
    long nextAttempt =
        switch (answer.reply()) {
          case Reply.Busy busy -> afterRest(busy.retryAfter());
          case Reply.Withheld withheld -> afterRest(withheld.retryAfter());
          case null, default -> store.retryTime(++failures);
        };
    inStore = !(answer.reply() instanceof Reply.Busy && asked.operation == Operation.TRY);
    // A claim that has left the store's queue would get no wake-up, so it does not rest.
    if (inStore && !asked.woken) {
      phase = new Resting(store.at(nextAttempt, wake));
    }
    return null;
  }

  /** The same for a grant that came unasked. With under half its term left, it asks anew. */
  @Nullable Answer passedOn(Answer grant) {
    if (store.now() - grant.sentAt() >= store.termNanos() / 2) {
      wake();
    } else if (phase instanceof Asking asking) {
      phase = new Asking(asking.operation, asking.woken, asking.revoked, grant);
    } else {
      return grant;
    }
    return null;
  }

  void stopResting() {
    if (phase instanceof Resting resting) {
      resting.timer.cancel();
    }
  }

  boolean isAsking() {
    return phase instanceof Asking;
  }

  /** It asks at least twice a second, unless an answer or a timer was lost. */
  boolean isStalled() {
    return store.isLongAgo(askedAt);
  }

  /** Whether the store may hold or queue this claim, so that it needs a release. */
  boolean mayBeInStore() {
    return inStore;
  }

  boolean foundBusyRecently() {
    return heardSince(Reply.Busy.class, store.now() - RECENT);
  }

  /** Whether a waiter that has reached its deadline can be told "busy" with no further request. */
  boolean justFoundBusyFor(Waiter waiter) {
    return heardSince(Reply.Busy.class, waiter.since)
        && heardSince(Reply.Busy.class, store.now() - FRESH);
  }

  /**
   * What the last reply means for an overdue waiter, or null if the store must be asked again. A
   * reply to a request from before the wait began says nothing about it.
   *
   * @param othersStay whether the claim stays for other waiters. If not, the waiter hears "busy"
   *     only once the claim has left the store, where it would keep others out after the call had
   *     returned.
   */
  @Nullable Outcome finalAnswerFor(Waiter waiter, boolean othersStay) {
    if ((othersStay || !inStore) && heardSince(Reply.Busy.class, waiter.since)) {
      return waiter.busy();
    }
    return heardSince(Reply.Withheld.class, waiter.since) ? unavailable(waiter.name) : null;
  }

  /** The answer for a waiter that cannot wait for another reply. */
  Outcome bestAnswerFor(Waiter waiter) {
    return heardSince(Reply.Busy.class, waiter.since) && foundBusyRecently()
        ? waiter.busy()
        : unavailable(waiter.name);
  }

  /** Whether the last reply was of that type, to a request sent at or after the given time. */
  private boolean heardSince(Class<? extends Reply> type, long time) {
    return last != null && type.isInstance(last.reply()) && last.sentAt() - time >= 0;
  }

  private Outcome unavailable(LockName name) {
    Throwable failure = last == null ? null : last.failure();
    if (failure != null) {
      return Outcome.unavailable(name, store + " failed: " + Failures.describe(failure), failure);
    }
    return last != null && last.reply() instanceof Reply.Withheld withheld
        ? Outcome.unavailable(name, withheld.reason(), null)
        : unanswered(name, store);
  }

  static Outcome unanswered(LockName name, StoreClient store) {
    return Outcome.unavailable(name, store + " did not answer in time", null);
  }

  private boolean isFresh(Answer grant) {
    return store.now() - Grant.validUntil(grant.sentAt(), store) < 0;
  }

  /** Polling also keeps the claim's place in the store's queue, which lapses after one term. */
  private long afterRest(Duration suggested) {
    failures = 0;
    return store.now()
        + Math.clamp(
            suggested.toNanos(),
            SHORTEST_REST,
            Math.max(SHORTEST_REST, Math.min(POLL, store.termNanos() / 4)));
  }
}
