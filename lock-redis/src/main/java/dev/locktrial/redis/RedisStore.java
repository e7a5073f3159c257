package dev.locktrial.redis;

import dev.locktrial.Guarantees;
import dev.locktrial.spi.Failures;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Sends each request to the shard of its lock. */
final class RedisStore implements Store {
  private final Duration term;
  private final Duration keepLatches;
  private final Guarantees guarantees;
  private final Subscriber wakeUps;
  private final List<Shard> shards;

  /** Makes no connection until the first request. */
  RedisStore(StoreContext context, Topology topology, Protections protections, String prefix) {
    keepLatches = context.keepLatches();
    List<KeySpace> spaces =
        topology.shardTags().stream().map(tag -> new KeySpace(prefix, tag)).toList();
    wakeUps = WakeUps.subscriber(context, topology, spaces.get(0));
    term = context.term();
    guarantees = protections.ofGroup(topology);
    shards =
        spaces.stream()
            .map(keys -> new Shard(context, topology, keys, protections, wakeUps))
            .toList();
  }

  static Store open(StoreContext context) {
    RedisStore store =
        new RedisStore(
            context,
            Topology.of(context.url()),
            Protections.of(context),
            KeySpace.prefixIn(context.url()));
    try {
      for (Shard shard : store.shards) {
        shard.connect();
      }
      return store;
    } catch (Exception e) {
      store.close();
      throw Failures.cannotConnect(context.url(), e);
    }
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    Command command =
        switch (request.operation()) {
          case QUEUE -> new Command(Command.Verb.AWAIT, request.claim(), wakeUps.stamp());
          case ARRIVE -> Command.of(request, keepLatches.toMillis());
          default -> Command.of(request, 0);
        };
    return send(command, request);
  }

  CompletableFuture<Reply> send(Command command, Request request) {
    // The language specifies String.hashCode, so every client picks the same shard.
    Shard shard = shards.get(Math.floorMod(request.claim().key().hashCode(), shards.size()));
    return shard.send(command, request.deadline(), request.callerWaits());
  }

  @Override
  public Duration term() {
    return term;
  }

  @Override
  public Guarantees guarantees() {
    return guarantees;
  }

  @Override
  public void close() {
    shards.forEach(Shard::close);
  }
}
