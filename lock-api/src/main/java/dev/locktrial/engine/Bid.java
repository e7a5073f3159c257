package dev.locktrial.engine;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.support.Failures;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The wait loop of a claim that is not yet granted: ask, then rest until a wake-up, the store's
 * hint or the fallback poll. Guarded by its gate.
 */
final class Bid {
  private static final long POLL = Duration.ofMillis(500).toNanos();
  private static final long SHORTEST_REST = Duration.ofMillis(1).toNanos();

  final Claim claim;
  private final StoreLine line;
  private final Runnable wake;
  private boolean due = true;
  private @Nullable Operation inFlight;
  private long askedAt;
  private boolean spoiled;
  private boolean inStore;
  private int failures;
  private StoreLine.@Nullable Answer last;
  private StoreLine.@Nullable Answer won;
  private Scheduler.@Nullable Timer rest;

  Bid(Claim claim, StoreLine line, Runnable wake) {
    this.claim = claim;
    this.line = line;
    this.wake = wake;
    this.askedAt = line.now();
  }

  /** Asks again soon. A wake-up that overtakes the reply to an earlier request is kept. */
  void wake() {
    due = true;
  }

  /** Distrusts the reply that is on its way, because the store has revoked this claim since. */
  void spoil() {
    spoiled = inFlight != null;
    won = null;
  }

  boolean isAsking() {
    return inFlight != null;
  }

  /**
   * A claim that waits asks again at least twice a second, unless an answer or a timer was lost.
   */
  boolean isStalled() {
    return line.isLongAgo(askedAt);
  }

  /** Whether the store may hold or queue this claim, so that it needs a release. */
  boolean mayBeInStore() {
    return inStore;
  }

  /** Returns the operation to send now, if it is time to ask. */
  @Nullable Operation ask(boolean keepPlace) {
    if (!due || inFlight != null) {
      return null;
    }
    stopResting();
    due = false;
    spoiled = false;
    inStore = true;
    askedAt = line.now();
    inFlight = keepPlace ? Operation.QUEUE : Operation.TRY;
    return inFlight;
  }

  /** Takes in the answer to the request that was on its way. */
  void answered(StoreLine.Answer answer) {
    boolean leftQueue = inFlight == Operation.TRY;
    inFlight = null;
    last = answer;
    Reply reply = answer.reply();
    if (reply instanceof Reply.Granted && !spoiled && isFresh(answer)) {
      won = answer;
    } else if (reply instanceof Reply.Busy busy) {
      inStore = !leftQueue;
      due |= leftQueue;
      restFor(busy.retryAfter());
    } else if (reply instanceof Reply.Withheld withheld) {
      restFor(withheld.retryAfter());
    } else {
      rest = line.at(line.retryTime(++failures), wake);
    }
  }

  /** Takes in a grant that came unasked. One with under half its term left is asked for anew. */
  void offer(StoreLine.Answer grant) {
    if (line.now() - grant.sentAt() < line.termNanos() / 2) {
      won = grant;
    } else {
      wake();
    }
  }

  /**
   * A grant that can still be used. It waits for any request, which a release must not overtake.
   */
  StoreLine.@Nullable Answer winningAnswer() {
    return inFlight == null && won != null && isFresh(won) ? won : null;
  }

  private boolean isFresh(StoreLine.Answer grant) {
    return line.now() - Grant.validUntil(grant.sentAt(), line) < 0;
  }

  /** Whether the last answer was "busy", to a request sent at or after the given time. */
  boolean foundBusySince(long time) {
    return last != null && last.reply() instanceof Reply.Busy && last.sentAt() - time >= 0;
  }

  /** Whether the store is withholding grants, by a request sent at or after the given time. */
  boolean foundWithheldSince(long time) {
    return last != null && last.reply() instanceof Reply.Withheld && last.sentAt() - time >= 0;
  }

  /** Why there is no grant, for a waiter who cannot be told "busy". */
  Outcome.Unavailable unavailable(LockName name) {
    Throwable failure = last == null ? null : last.failure();
    if (failure != null) {
      return new Outcome.Unavailable(
          name, line + " failed: " + Failures.describe(failure), failure);
    }
    return last != null && last.reply() instanceof Reply.Withheld withheld
        ? new Outcome.Unavailable(name, withheld.reason(), null)
        : unanswered(name, line);
  }

  static Outcome.Unavailable unanswered(LockName name, StoreLine line) {
    return new Outcome.Unavailable(name, line + " did not answer in time", null);
  }

  void stopResting() {
    if (rest != null) {
      rest.cancel();
      rest = null;
    }
  }

  /** Polling also keeps the claim's place in the queue, which lapses after one term. */
  private void restFor(Duration hint) {
    failures = 0;
    long nanos = Math.min(hint.toNanos(), Math.min(POLL, line.termNanos() / 4));
    rest = line.at(line.now() + Math.max(SHORTEST_REST, nanos), wake);
  }
}
