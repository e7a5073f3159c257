package dev.locktrial.redis.redisson;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.script.Command;
import dev.locktrial.redis.script.KeySpace;
import dev.locktrial.redis.script.RedisStore;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Puts a queue in front of an {@code RLock}, which by itself favours whoever has just released it.
 * A fair claim always queues first, and any other does once its name has been found busy or held
 * for long. The queue only sets the order: it is the {@code RLock} that excludes. Thread-safe.
 */
final class RedissonQueue {
  static final String PREFIX = KeySpace.USUAL_PREFIX + ":turns";

  /** For how long after a name was found busy its claims queue. */
  private static final long BUSY_FOR = Duration.ofSeconds(1).toNanos();

  /** A service that holds this long may be winning every race, and so never find its name busy. */
  private static final long LONG_HOLD = Duration.ofMillis(5).toNanos();

  private final StoreContext context;
  private final RedissonMutexes mutexes;
  private final RedisStore queues;
  private final Set<String> queued = ConcurrentHashMap.newKeySet();

  /** When names were last found busy, by hash. A collision only costs round trips. */
  private final AtomicLongArray busyAt = new AtomicLongArray(4096);

  private final AtomicLongArray grantedAt = new AtomicLongArray(busyAt.length());

  RedissonQueue(StoreContext context, Topology topology, boolean allowEviction) {
    this.context = context;
    this.mutexes = new RedissonMutexes(context, topology);
    // Losing a queue costs only order, so it needs no sit-out and waits for no replica.
    SafetyOptions none = new SafetyOptions(Duration.ZERO, Optional.of(0), allowEviction);
    this.queues = new RedisStore(context, topology, none, PREFIX);
    for (int i = 0; i < busyAt.length(); i++) {
      busyAt.set(i, context.scheduler().now() - BUSY_FOR);
    }
  }

  CompletableFuture<Reply> send(Request request) {
    Claim claim = request.claim();
    return switch (request.operation()) {
      case RELEASE -> {
        long now = context.scheduler().now();
        if (now - grantedAt.get(slot(claim)) > LONG_HOLD) {
          busyAt.set(slot(claim), now);
        }
        yield release(claim, request.deadline());
      }
      case RENEW -> {
        if (queued.contains(claim.id())) {
          sendToQueue(Operation.RENEW, claim, request.deadline());
        }
        yield mutexes.send(request);
      }
      default -> acquire(request);
    };
  }

  private CompletableFuture<Reply> acquire(Request request) {
    Claim claim = request.claim();
    boolean stays = request.operation() == Operation.QUEUE;
    int slot = slot(claim);
    if (claim.mode().equals(Mode.FAIR)
        || (stays && context.scheduler().now() - busyAt.get(slot) < BUSY_FOR)) {
      queued.add(claim.id());
    }
    CompletableFuture<Reply> answer =
        queued.contains(claim.id())
            ? sendToQueue(request.operation(), claim, request.deadline())
                .thenCompose(turn ->
                    turn instanceof Reply.Granted ? mutexes.send(request) : completedFuture(turn))
            : mutexes.send(request);
    return answer.thenCompose(reply -> {
      if (reply instanceof Reply.Granted) {
        grantedAt.set(slot, context.scheduler().now());
      } else if (reply instanceof Reply.Busy && stays) {
        busyAt.set(slot, context.scheduler().now());
      } else if (reply instanceof Reply.Busy) {
        return release(claim, request.deadline()).thenApply(left -> reply);
      }
      return completedFuture(reply);
    });
  }

  private CompletableFuture<Reply> release(Claim claim, long deadline) {
    CompletableFuture<Reply> found =
        mutexes.send(new Request(Operation.RELEASE, claim, deadline, false));
    if (!queued.contains(claim.id())) {
      return found;
    }
    return mutexes.forgetAfter(
        found.thenCompose(
            held -> sendToQueue(Operation.RELEASE, claim, deadline).thenApply(_ -> held)),
        () -> queued.remove(claim.id()));
  }

  private int slot(Claim claim) {
    return Math.floorMod(claim.key().hashCode(), busyAt.length());
  }

  /** It never sends {@code AWAIT}: a grant that is passed on would bypass the {@code RLock}. */
  private CompletableFuture<Reply> sendToQueue(Operation operation, Claim claim, long deadline) {
    Request request = new Request(operation, claim, deadline, false);
    return queues.send(Command.of(request, 0), request);
  }

  void close() {
    queues.close();
    mutexes.close();
  }
}
