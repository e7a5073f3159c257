package dev.locktrial.redis;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.redisson.api.RedissonClient;

/** Locks that are Redisson's {@code RLock}s, under the engine's renewal, validity and tokens. */
final class RedissonStore implements Store {
  private final StoreContext context;
  private final RedissonClient client;
  private final RedissonLocks locks;
  private final Lane<RedissonClaim> renewals;
  private final Map<String, RedissonClaim> claims = new ConcurrentHashMap<>();
  private final AtomicLong owners = new AtomicLong();

  private RedissonStore(StoreContext context, RedissonClient client, boolean clustered) {
    this.context = context;
    this.client = client;
    this.locks = new RedissonLocks(context, client, clustered);
    this.renewals = new Lane<>(context, timeout -> locks);
  }

  static Store open(StoreContext context) {
    Topology topology = Topology.of(context.url());
    boolean allowEviction = context.url().flag("allowEviction");
    try {
      checkMasters(topology, allowEviction);

      Protections none = new Protections(Duration.ZERO, Optional.of(0), allowEviction);
      Store mutexes =
          new RedissonStore(
              context,
              RedissonClients.create(context, topology),
              topology instanceof ClusterTopology);
      return new RedissonKinds(
          mutexes,
          new RedissonTurns(
              context, mutexes, new RedisStore(context, topology, none, RedissonTurns.PREFIX)),
          new RedisStore(
              context, topology, Protections.ofRedisson(context), KeySpace.USUAL_PREFIX));
    } catch (IOException | RuntimeException e) {
      throw Failures.cannotConnect(context.url(), e);
    }
  }

  private static void checkMasters(Topology topology, boolean allowEviction) throws IOException {
    for (Topology.Master master : topology.masters()) {
      try (RedisConnection connection =
          RedisConnection.open(master.address(), topology.access(), StoreContext.CONNECT_TIMEOUT)) {
        ServerCheck.check(connection, topology, allowEviction);
      }
    }
  }

  /**
   * Redisson does not fail a command whose connection has closed; it waits out its own time-out.
   */
  @Override
  public CompletableFuture<Reply> send(Request request) {
    CompletableFuture<Reply> reply = dispatch(request).copy();
    Scheduler.Timer timer =
        context
            .scheduler()
            .at(
                request.deadline(),
                () ->
                    reply.completeExceptionally(
                        new TimeoutException("Redisson got no reply in time")));
    reply.whenComplete((answer, failure) -> timer.cancel());
    return reply;
  }

  private CompletableFuture<Reply> dispatch(Request request) {
    String id = request.claim().id();
    return switch (request.operation()) {
      case QUEUE -> claim(request).acquire(true);
      case TRY ->
          claim(request)
              .acquire(false)
              .whenComplete((reply, failure) -> {
                if (reply instanceof Reply.Busy) {
                  claims.remove(id);
                }
              });
      case RENEW -> {
        RedissonClaim claim = claims.get(id);
        yield claim == null ? notHeld() : renewals.send(claim, request.deadline(), false);
      }
      case RELEASE -> {
        RedissonClaim claim = claims.get(id);
        yield claim == null ? notHeld() : release(id, claim);
      }
      case ARRIVE, COUNT -> throw new UnsupportedOperationException("An RLock is no latch");
    };
  }

  private RedissonClaim claim(Request request) {
    return claims.computeIfAbsent(
        request.claim().id(),
        id -> new RedissonClaim(locks, request.claim(), owners.incrementAndGet()));
  }

  private CompletableFuture<Reply> release(String id, RedissonClaim claim) {
    return claim
        .release()
        .whenComplete((reply, failure) -> {
          if (failure == null) {
            claims.remove(id);
          } else {
            // The engine tries again for one term, and by then the key has expired.
            long lapse = context.scheduler().now() + context.term().toNanos();
            context.scheduler().at(lapse, () -> claims.remove(id));
          }
        });
  }

  private static CompletableFuture<Reply> notHeld() {
    return CompletableFuture.completedFuture(Reply.Found.NOT_HELD);
  }

  @Override
  public Duration term() {
    return context.term();
  }

  @Override
  public Guarantees guarantees() {
    Set<Hazard> open =
        EnumSet.of(
            Hazard.RESTART,
            Hazard.FAILOVER,
            Hazard.SPLIT_BRAIN,
            Hazard.CLOCK_JUMP,
            Hazard.REPLACEMENT,
            Hazard.RESTORE);
    if (context.url().flag("allowEviction")) {
      open.add(Hazard.EVICTION);
    }
    return Guarantees.except("redisson", open);
  }

  @Override
  public void close() {
    renewals.close();
    client.shutdown(0, 2, TimeUnit.SECONDS);
  }
}
