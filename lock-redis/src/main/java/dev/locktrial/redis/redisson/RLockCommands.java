package dev.locktrial.redis.redisson;

import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.redisson.api.RScript;
import org.redisson.api.RTopic;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;

/** What {@code RLock} has no method for: extending a lock, and listening for its release. */
record RLockCommands(StoreContext context, RedissonClient client, boolean clustered)
    implements Lane.Wire<RedissonClaim> {
  private static final String EXTEND = Resources.text(RLockCommands.class, "extend.lua");

  /** Renews a batch. In a Cluster, each lock has its own slot and so needs its own script. */
  @Override
  public List<Reply> exchange(List<RedissonClaim> batch, Duration timeout) throws Exception {
    long deadline = System.nanoTime() + timeout.toNanos();
    List<CompletableFuture<List<Long>>> parts =
        clustered
            ? batch.stream().map(one -> extend(List.of(one))).toList()
            : List.of(extend(batch));
    List<Reply> replies = new ArrayList<>(batch.size());
    for (CompletableFuture<List<Long>> part : parts) {
      part.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
          .forEach(clock -> replies.add(Reply.Found.of(clock > 0)));
    }
    return replies;
  }

  /** Redisson looks after its own connections. */
  @Override
  public void close() {}

  /** Gives the server's clock for each claim that holds its lock, and zero for any other. */
  CompletableFuture<List<Long>> extend(List<RedissonClaim> claims) {
    List<Object> keys = new ArrayList<>();
    List<String> arguments = new ArrayList<>(List.of(Long.toString(context.term().toMillis())));
    for (RedissonClaim claim : claims) {
      keys.add(claim.name);
      arguments.add(client.getId() + ":" + claim.owner);
    }
    return client
        .getScript(StringCodec.INSTANCE)
        .<List<Long>>evalAsync(
            claims.get(0).name,
            RScript.Mode.READ_WRITE,
            EXTEND,
            RScript.ReturnType.LIST,
            keys,
            arguments.toArray())
        .toCompletableFuture();
  }

  /** The channel on which any Redisson client announces that it has released the lock. */
  RTopic releasesOf(String name) {
    String channel = "redisson_lock__channel:" + (name.contains("{") ? name : "{" + name + "}");
    return clustered
        ? client.getShardedTopic(channel, StringCodec.INSTANCE)
        : client.getTopic(channel, StringCodec.INSTANCE);
  }
}
