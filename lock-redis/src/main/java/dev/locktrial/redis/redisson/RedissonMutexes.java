package dev.locktrial.redis.redisson;

import dev.locktrial.redis.topology.ClusterTopology;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.StoreContext;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** Carries out requests for mutexes on Redisson's {@code RLock}s. Thread-safe. */
final class RedissonMutexes {
  private final StoreContext context;
  private final RLockCommands locks;
  private final Lane<RedissonClaim> renewals;
  private final Map<String, RedissonClaim> claims = new ConcurrentHashMap<>();
  private final AtomicLong owners = new AtomicLong();

  RedissonMutexes(StoreContext context, Topology topology) {
    this.context = context;
    boolean clustered = topology instanceof ClusterTopology;
    this.locks = new RLockCommands(context, RedissonClients.create(context, topology), clustered);
    this.renewals = new Lane<>(context, _ -> locks);
  }

  /** Fails at the deadline. Redisson would wait for longer, even on a closed connection. */
  CompletableFuture<Reply> send(Request request) {
    CompletableFuture<Reply> reply = dispatch(request).copy();
    Runnable timeOut =
        () -> reply.completeExceptionally(new TimeoutException("Redisson got no reply in time"));
    Scheduler.Timer timer = context.scheduler().at(request.deadline(), timeOut);
    reply.whenComplete((_, _) -> timer.cancel());
    return reply;
  }

  private CompletableFuture<Reply> dispatch(Request request) {
    String id = request.claim().id();
    RedissonClaim known = claims.get(id);
    return switch (request.operation()) {
      case QUEUE -> claim(request).acquire(true);
      case TRY ->
          claim(request)
              .acquire(false)
              .whenComplete((reply, _) -> {
                if (reply instanceof Reply.Busy) {
                  claims.remove(id);
                }
              });
      case RENEW -> known == null ? notHeld() : renewals.send(known, request.deadline(), false);
      case RELEASE ->
          known == null ? notHeld() : forgetAfter(known.release(), () -> claims.remove(id));
      case ARRIVE, COUNT -> throw new UnsupportedOperationException("An RLock is no latch");
    };
  }

  private RedissonClaim claim(Request request) {
    return claims.computeIfAbsent(
        request.claim().id(),
        id -> new RedissonClaim(locks, request.claim(), owners.incrementAndGet()));
  }

  /**
   * Forgets a claim once it is released. If the release fails, the engine tries again for one term,
   * so the claim is kept for that long. By then it has expired on the server.
   */
  CompletableFuture<Reply> forgetAfter(CompletableFuture<Reply> release, Runnable forget) {
    return release.whenComplete((_, failure) -> {
      if (failure == null) {
        forget.run();
      } else {
        context.scheduler().at(context.scheduler().now() + context.term().toNanos(), forget);
      }
    });
  }

  private static CompletableFuture<Reply> notHeld() {
    return CompletableFuture.completedFuture(Reply.Found.NOT_HELD);
  }

  void close() {
    renewals.close();
    locks.client().shutdown(0, 2, TimeUnit.SECONDS);
  }
}
