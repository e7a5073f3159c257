package dev.locktrial.redis.redisson;

import dev.locktrial.Guarantees;
import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.script.KeySpace;
import dev.locktrial.redis.script.RedisStore;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.ServerInfo;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a mutex to Redisson, and the other kinds to the lock script. Redisson's own forms of those
 * starve writers, lose a crashed holder's permit, and count a retried arrival twice.
 */
record RedissonStore(RedissonQueue mutexes, Store others, Guarantees guarantees) implements Store {
  static Store open(StoreContext context) {
    Topology topology = Topology.of(context.url());
    SafetyOptions safety = SafetyOptions.ofRedisson(context);
    try {
      for (Topology.Master master : topology.masters()) {
        try (RedisConnection connection = topology.open(master.address())) {
          ServerInfo.of(connection).requireFit(topology, safety.allowEviction());
        }
      }
      return new RedissonStore(
          new RedissonQueue(context, topology, safety.allowEviction()),
          new RedisStore(context, topology, safety, KeySpace.USUAL_PREFIX),
          safety.ofGroup("redisson", topology, true));
    } catch (IOException | RuntimeException e) {
      throw Failures.cannotConnect(context.url(), e);
    }
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    return switch (request.claim().mode().rule()) {
      case EXCLUSIVE, FAIR -> mutexes.send(request);
      default -> others.send(request);
    };
  }

  @Override
  public Duration term() {
    return others.term();
  }

  @Override
  public void close() {
    others.close();
    mutexes.close();
  }
}
