package dev.locktrial.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.Guarantees;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Store;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a mutex to Redisson, and the other kinds to the lock script. Redisson's own forms of those
 * starve writers, lose a crashed holder's permit, and count a retried arrival twice.
 */
record RedissonKinds(Store mutexes, RedisStore lines) implements Store {
  @Override
  public CompletableFuture<Reply> send(Request request) {
    return switch (request.claim().mode().rule()) {
      case EXCLUSIVE -> mutexes.send(request);
      case FAIR -> sendFair(as(request.operation(), request));
      default -> lines.send(request);
    };
  }

  /** The script's line sets the order, and whoever is first takes the {@code RLock} too. */
  private CompletableFuture<Reply> sendFair(Request request) {
    if (request.operation() == Operation.RELEASE) {
      return mutexes
          .send(request)
          .thenCompose(found -> lines.send(request).thenApply(left -> found));
    }
    if (request.operation() == Operation.RENEW) {
      return mutexes.send(request).thenCombine(lines.send(request), (found, place) -> found);
    }
    // Passed straight on, the claim would hold without the RLock.
    return lines
        .send(Command.of(request, 0), request)
        .thenCompose(
            turn -> turn instanceof Reply.Granted ? mutexes.send(request) : completedFuture(turn))
        .thenCompose(
            reply ->
                reply instanceof Reply.Busy && request.operation() == Operation.TRY
                    ? sendFair(as(Operation.RELEASE, request)).thenApply(left -> reply)
                    : completedFuture(reply));
  }

  /** Later steps run on Redisson's threads, which must not block. */
  private static Request as(Operation operation, Request request) {
    return new Request(operation, request.claim(), request.deadline(), false);
  }

  @Override
  public Duration term() {
    return mutexes.term();
  }

  @Override
  public Guarantees guarantees() {
    return mutexes.guarantees();
  }

  @Override
  public void close() {
    lines.close();
    mutexes.close();
  }
}
