package dev.locktrial.redis.script;

import dev.locktrial.Guarantees;
import dev.locktrial.LockException;
import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import dev.locktrial.support.Failures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;

/** Sends each request to the shard of its lock. */
public final class RedisStore implements Store {
  private final Duration term;
  private final Duration keepLatches;
  private volatile Guarantees guarantees;
  private final Subscriber wakeUps;
  private final List<Shard> shards;

  /** Makes no connection until the first request. */
  public RedisStore(StoreContext context, Topology topology, SafetyOptions safety, String prefix) {
    keepLatches = context.keepLatches();
    List<KeySpace> spaces =
        topology.shardTags().stream().map(tag -> new KeySpace(prefix, tag)).toList();
    wakeUps = WakeUpFeed.subscriber(context, topology, spaces.getFirst());
    term = context.term();
    guarantees = safety.ofGroup("redis", topology, true);
    ExecutorService watcher = context.threads().pool("watch", 1);
    SitOut sitOut = new SitOut(context, safety.sitOut());
    shards =
        spaces.stream()
            .map(keys -> new Shard(context, topology, keys, safety, sitOut, watcher, wakeUps))
            .toList();
  }

  static Store open(StoreContext context) {
    Topology topology = Topology.of(context.url());
    SafetyOptions safety = SafetyOptions.of(context);
    RedisStore store = new RedisStore(context, topology, safety, KeySpace.prefixIn(context.url()));
    try {
      for (Shard shard : store.shards) {
        shard.connect();
      }
      Shard.awaitReadiness(store.shards, store.shards.size());
      store.guarantees = safety.ofGroup("redis", topology, Shard.noticeRestores(store.shards));
      return store;
    } catch (Exception e) {
      store.close();
      throw e instanceof LockException explained
          ? explained
          : Failures.cannotConnect(context.url(), e);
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

  public CompletableFuture<Reply> send(Command command, Request request) {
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
