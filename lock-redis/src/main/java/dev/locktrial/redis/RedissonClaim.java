package dev.locktrial.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Reply.Found;
import dev.locktrial.spi.Resources;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RLock;
import org.redisson.api.RScript;
import org.redisson.api.RTopic;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;

/** One claim on an {@code RLock}. It stands in for a thread, under an owner number of its own. */
final class RedissonClaim {
  private static final String EXTEND = Resources.text(RedissonClaim.class, "redisson-extend.lua");

  /** Redisson announces a release but not an expiry, and does not say when that is due. */
  private static final Reply BUSY = new Reply.Busy(Duration.ofMillis(200));

  private final StoreContext context;
  private final RedissonClient client;
  private final boolean clustered;
  private final String claimId;
  private final RLock lock;
  private final long owner;

  /** The attempts that were not refused. Each may have raised Redisson's hold count. */
  private final AtomicInteger possibleHolds = new AtomicInteger();

  /** Cleared when the claim stops waiting, so that a late reply does not subscribe again. */
  private boolean listens;

  private @Nullable CompletableFuture<Integer> subscription;

  RedissonClaim(
      StoreContext context, RedissonClient client, boolean clustered, Claim claim, long owner) {
    this.context = context;
    this.client = client;
    this.clustered = clustered;
    this.claimId = claim.id();
    this.owner = owner;
    // UTF-8 would turn every unpaired surrogate into "?", and so merge different names.
    boolean encodable = UTF_8.newEncoder().canEncode(claim.name());
    this.lock = client.getLock(encodable ? claim.name() : "locktrial:" + claim.key());
  }

  CompletableFuture<Reply> acquire(boolean stays) {
    possibleHolds.incrementAndGet();
    synchronized (this) {
      listens = stays;
    }
    // An explicit lease keeps Redisson's watchdog off: the engine renews, and knows when that
    // fails.
    return lock.tryLockAsync(0, context.term().toMillis(), MILLISECONDS, owner)
        .toCompletableFuture()
        .thenCompose(
            taken -> {
              if (taken) {
                stopListening();
                return extend().thenApply(clock -> clock > 0 ? new Reply.Granted(clock) : BUSY);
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

  CompletableFuture<Reply> renew() {
    return extend().thenApply(clock -> Found.of(clock > 0));
  }

  CompletableFuture<Reply> release() {
    stopListening();
    return lock.unlockAsync(owner)
        .toCompletableFuture()
        .thenCompose(
            unlocked ->
                possibleHolds.decrementAndGet() > 0
                    ? release().<Reply>thenApply(again -> Found.HELD)
                    : completedFuture(Found.HELD))
        .exceptionallyCompose(
            failure ->
                (failure instanceof CompletionException ? failure.getCause() : failure)
                        instanceof IllegalMonitorStateException
                    ? completedFuture(Found.NOT_HELD)
                    : failedFuture(failure));
  }

  private CompletableFuture<Long> extend() {
    return client
        .getScript(StringCodec.INSTANCE)
        .<Long>evalAsync(
            lock.getName(),
            RScript.Mode.READ_WRITE,
            EXTEND,
            RScript.ReturnType.LONG,
            List.of(lock.getName()),
            client.getId() + ":" + owner,
            Long.toString(context.term().toMillis()))
        .toCompletableFuture();
  }

  private void listen() {
    CompletableFuture<Integer> started;
    synchronized (this) {
      if (subscription != null || !listens) {
        return;
      }
      started =
          releases()
              .addListenerAsync(String.class, (channel, message) -> context.events().wake(claimId))
              .toCompletableFuture();
      subscription = started;
    }
    // The lock may have been released before the subscription took effect.
    started.thenRun(() -> context.events().wake(claimId));
  }

  private synchronized void stopListening() {
    listens = false;
    if (subscription != null) {
      subscription.thenAccept(listener -> releases().removeListenerAsync(listener));
      subscription = null;
    }
  }

  /** The channel on which any Redisson client announces that it has released this lock. */
  private RTopic releases() {
    String name = lock.getName();
    String channel = "redisson_lock__channel:" + (name.contains("{") ? name : "{" + name + "}");
    return clustered
        ? client.getShardedTopic(channel, StringCodec.INSTANCE)
        : client.getTopic(channel, StringCodec.INSTANCE);
  }
}
