package dev.locktrial.redis;

import dev.locktrial.Guarantees;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Store;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a mutex to Redisson, and the other kinds to the lock script. Redisson's own forms of those
 * starve writers, lose a crashed holder's permit, and count a retried arrival twice.
 */
record RedissonKinds(Store mutexes, RedissonTurns turns, Store others) implements Store {
  @Override
  public CompletableFuture<Reply> send(Request request) {
    return switch (request.claim().mode().rule()) {
      case EXCLUSIVE, FAIR -> turns.send(request);
      default -> others.send(request);
    };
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
    others.close();
    turns.close();
    mutexes.close();
  }
}
