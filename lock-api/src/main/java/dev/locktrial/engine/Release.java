package dev.locktrial.engine;

import dev.locktrial.engine.runtime.Interrupts;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Removes a claim from the store, and tries again until the claim has lapsed by itself. */
final class Release {
  /** How long a caller waits for a release. */
  static final long PATIENCE = Duration.ofSeconds(1).toNanos();

  final Claim claim;
  private final StoreClient store;
  private final long startedAt;
  final CompletableFuture<Void> attempted = new CompletableFuture<>();
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private volatile boolean foundMissing;

  Release(Claim claim, StoreClient store) {
    this.claim = claim;
    this.store = store;
    this.startedAt = store.now();
  }

  /** Sends the release, and runs the callback when this first attempt ends, well or not. */
  void start(OptionalLong callerWaitsUntil, Runnable afterFirstAttempt) {
    store.send(
        Operation.RELEASE,
        claim,
        callerWaitsUntil,
        answer -> {
          // Only the first attempt can show that the grant was gone. A later one may find nothing
          // because an earlier one removed it.
          foundMissing = answer.reply() == Reply.Found.NOT_HELD;
          afterFirstAttempt.run();
          attempted.complete(null);
          finishOrRetry(answer, 1);
        });
  }

  /** For a release whose first attempt has not ended: whether its answer must have been lost. */
  boolean isStalled() {
    return store.isLongAgo(startedAt);
  }

  /** Waits until the given time at most, and returns whether the store found nothing held. */
  boolean findsGrantGone(long until) {
    Interrupts.awaitQuietly(done, until - store.now());
    return foundMissing;
  }

  private void finishOrRetry(Answer answer, int attempts) {
    if (answer.reply() instanceof Reply.Found
        || store.isClosed()
        || store.now() - startedAt > store.termNanos()) {
      done.complete(null);
      return;
    }
    store.at(
        store.retryTime(attempts),
        () ->
            store.send(
                Operation.RELEASE,
                claim,
                OptionalLong.empty(),
                next -> finishOrRetry(next, attempts + 1)));
  }
}
