package dev.locktrial.redis.redisson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Reply.Found;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RLock;
import org.redisson.api.RTopic;

/** One claim on an {@code RLock}. It has a number of its own in place of a thread's id. */
final class RedissonClaim {
  /** Redisson announces a release but not an expiry, and does not say when that is due. */
  private static final Reply BUSY = new Reply.Busy(Duration.ofMillis(200));

  final String name;
  final long owner;
  private final RLockCommands locks;
  private final String claimId;

  /** The attempts that were not refused. Each may have raised Redisson's hold count. */
  private final AtomicInteger possibleHolds = new AtomicInteger();

  /** Cleared when the claim stops waiting, so that a late reply does not subscribe again. */
  private boolean listens;

  private @Nullable CompletableFuture<Integer> subscription;

  RedissonClaim(RLockCommands locks, Claim claim, long owner) {
    this.locks = locks;
    this.claimId = claim.id();
    this.owner = owner;
    // UTF-8 would turn every unpaired surrogate into "?", and so merge different names.
    boolean encodable = UTF_8.newEncoder().canEncode(claim.name());
    this.name = encodable ? claim.name() : "locktrial:" + claim.key();
  }

  CompletableFuture<Reply> acquire(boolean stays) {
    possibleHolds.incrementAndGet();
    synchronized (this) {
      listens = stays;
    }
    // An explicit lease turns Redisson's watchdog off. The engine renews instead, so that it can
    // tell the holder when a renewal fails.
    return lock()
        .tryLockAsync(0, locks.context().term().toMillis(), MILLISECONDS, owner)
        .toCompletableFuture()
        .thenCompose(taken -> {
          if (taken) {
            stopListening();
            return locks
                .extend(List.of(this))
                .thenApply(clocks -> clocks.get(0) > 0 ? new Reply.Granted(clocks.get(0)) : BUSY);
          }
          possibleHolds.decrementAndGet();
          if (stays) {
            listen();
          } else {
            stopListening();
          }
          return completedFuture(BUSY);
        });
  }

  CompletableFuture<Reply> release() {
    stopListening();
    return lock()
        .unlockAsync(owner)
        .toCompletableFuture()
        .thenCompose(_ ->
            possibleHolds.decrementAndGet() > 0
                ? release().<Reply>thenApply(_ -> Found.HELD)
                : completedFuture(Found.HELD))
        .exceptionallyCompose(failure ->
            (failure instanceof CompletionException ? failure.getCause() : failure)
                    instanceof IllegalMonitorStateException
                ? completedFuture(Found.NOT_HELD)
                : failedFuture(failure));
  }

  private RLock lock() {
    return locks.client().getLock(name);
  }

  private void listen() {
    Runnable wake = () -> locks.context().events().wake(claimId);
    CompletableFuture<Integer> started;
    synchronized (this) {
      if (subscription != null || !listens) {
        return;
      }
      RTopic releases = locks.releasesOf(name);
      started = releases.addListenerAsync(String.class, (_, _) -> wake.run()).toCompletableFuture();
      subscription = started;
    }
    // The lock may have been released before the subscription took effect.
    started.thenRun(wake);
  }

  private synchronized void stopListening() {
    listens = false;
    if (subscription != null) {
      subscription.thenAccept(listener -> locks.releasesOf(name).removeListenerAsync(listener));
      subscription = null;
    }
  }
}
