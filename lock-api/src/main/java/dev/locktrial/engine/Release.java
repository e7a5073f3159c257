package dev.locktrial.engine;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Removes a claim from the store, and tries again until the claim has lapsed by itself. */
final class Release {
  /** How long a caller waits for a release. */
  static final long PATIENCE = Duration.ofSeconds(1).toNanos();

  final Claim claim;
  private final StoreLine line;
  private final long startedAt;
  final CompletableFuture<Void> attempted = new CompletableFuture<>();
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private volatile boolean foundMissing;

  Release(Claim claim, StoreLine line) {
    this.claim = claim;
    this.line = line;
    this.startedAt = line.now();
  }

  /** Sends the release, and runs the callback when this first attempt ends, well or not. */
  void start(OptionalLong callerWaitsUntil, Runnable afterFirstAttempt) {
    line.send(
        Operation.RELEASE,
        claim,
        callerWaitsUntil,
        answer -> {
          // Only the first attempt can tell: a later one may find what an earlier one removed.
          foundMissing = answer.reply() == Reply.Found.NOT_HELD;
          afterFirstAttempt.run();
          attempted.complete(null);
          finishOrRetry(answer, 1);
        });
  }

  /** For a release whose first attempt has not ended: whether its answer must have been lost. */
  boolean isStalled() {
    return line.isLongAgo(startedAt);
  }

  /** Waits, until the given time at most, for the store to confirm. */
  void await(long until) {
    awaitQuietly(done, until - line.now());
  }

  /** Whether the store said that the claim did not hold the lock. */
  boolean foundMissing() {
    return foundMissing;
  }

  /** Returns whether the future ended in time. An interrupt ends the wait and stays set. */
  static boolean awaitQuietly(Future<?> future, long nanos) {
    try {
      future.get(nanos, TimeUnit.NANOSECONDS);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  private void finishOrRetry(StoreLine.Answer answer, int attempts) {
    if (answer.reply() instanceof Reply.Found
        || line.isClosed()
        || line.now() - startedAt > line.termNanos()) {
      done.complete(null);
      return;
    }
    line.at(
        line.retryTime(attempts),
        () ->
            line.send(
                Operation.RELEASE,
                claim,
                OptionalLong.empty(),
                next -> finishOrRetry(next, attempts + 1)));
  }
}
