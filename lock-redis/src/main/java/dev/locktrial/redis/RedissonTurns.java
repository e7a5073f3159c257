package dev.locktrial.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Makes claims take turns at an {@code RLock}, which by itself favours whoever has just released
 * it. A fair claim always stands in line first, and any other once its name has been found busy or
 * held for long. The line only sets the order: it is the {@code RLock} that excludes. Thread-safe.
 */
final class RedissonTurns implements AutoCloseable {
  static final String PREFIX = KeySpace.USUAL_PREFIX + ":turns";

  private static final long MEMORY = Duration.ofSeconds(1).toNanos();

  /** A service that holds this long may be winning every race, and so never find its name busy. */
  private static final long LONG_HOLD = Duration.ofMillis(5).toNanos();

  private final StoreContext context;
  private final Store mutexes;
  private final RedisStore lines;
  private final Set<String> inLine = ConcurrentHashMap.newKeySet();

  /** When names were last found busy, by hash. A collision only costs round trips. */
  private final AtomicLongArray busyAt = new AtomicLongArray(4096);

  private final AtomicLongArray grantedAt = new AtomicLongArray(busyAt.length());

  RedissonTurns(StoreContext context, Store mutexes, RedisStore lines) {
    this.context = context;
    this.mutexes = mutexes;
    this.lines = lines;
    for (int i = 0; i < busyAt.length(); i++) {
      busyAt.set(i, context.scheduler().now() - MEMORY);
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
        if (inLine.contains(claim.id())) {
          toLine(Operation.RENEW, claim, request.deadline());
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
        || (stays && context.scheduler().now() - busyAt.get(slot) < MEMORY)) {
      inLine.add(claim.id());
    }
    CompletableFuture<Reply> answer =
        inLine.contains(claim.id())
            ? toLine(request.operation(), claim, request.deadline())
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
    if (!inLine.contains(claim.id())) {
      return found;
    }
    return found
        .thenCompose(held -> toLine(Operation.RELEASE, claim, deadline).thenApply(left -> held))
        .whenComplete((held, failure) -> {
          if (failure == null) {
            inLine.remove(claim.id());
          } else {
            // The engine tries again for one term, and by then the place has lapsed.
            long lapse = context.scheduler().now() + context.term().toNanos();
            context.scheduler().at(lapse, () -> inLine.remove(claim.id()));
          }
        });
  }

  private int slot(Claim claim) {
    return Math.floorMod(claim.key().hashCode(), busyAt.length());
  }

  /** Never asks to be passed the lock, since the claim would then hold without the RLock. */
  private CompletableFuture<Reply> toLine(Operation operation, Claim claim, long deadline) {
    Request request = new Request(operation, claim, deadline, false);
    return lines.send(Command.of(request, 0), request);
  }

  @Override
  public void close() {
    lines.close();
  }
}
