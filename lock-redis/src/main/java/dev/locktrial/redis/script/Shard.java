package dev.locktrial.redis.script;

import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.ServerInfo;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.sitout.WatchedLane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** The locks that live on one master, which it follows through a failover. Thread-safe. */
public final class Shard implements AutoCloseable {
  private final WatchedLane<Command> lane;
  private final StoreContext context;
  private final Topology topology;
  private final KeySpace keys;
  private final SafetyOptions safety;
  private final Subscriber wakeUps;
  private final SitOut sitOut;
  private volatile OptionalLong clockOffset = OptionalLong.empty();
  private volatile String serverId = "";
  private volatile boolean noticesRestores = true;

  public Shard(
      StoreContext context,
      Topology topology,
      KeySpace keys,
      SafetyOptions safety,
      SitOut sitOut,
      ExecutorService watcher,
      Subscriber wakeUps) {
    this.context = context;
    this.topology = topology;
    this.keys = keys;
    this.safety = safety;
    this.wakeUps = wakeUps;
    this.sitOut = sitOut;
    this.lane =
        new WatchedLane<>(
            context, sitOut, watcher, topology instanceof Topology.Single, this::dial);
  }

  /** As {@link WatchedLane#awaitReadiness}. */
  public static void awaitReadiness(List<Shard> shards, int needed) {
    WatchedLane.awaitReadiness(shards.stream().map(shard -> shard.lane).toList(), needed);
  }

  /** Whether every shard would notice a backup that is restored into its running server. */
  public static boolean noticeRestores(List<Shard> shards) {
    return shards.stream().allMatch(shard -> shard.noticesRestores);
  }

  public void connect() throws Exception {
    lane.connect();
  }

  public CompletableFuture<Reply> send(Command command, long deadline, boolean callerWaits) {
    CompletableFuture<Reply> reply = lane.send(command, deadline, callerWaits);
    if (command.verb() != Command.Verb.QUEUE && command.verb() != Command.Verb.AWAIT) {
      return reply;
    }
    return reply.thenApply(
        answer -> answer instanceof Reply.Busy busy ? wakeUps.cover(busy) : answer);
  }

  /** The server's wall clock in milliseconds, as estimated from its last reply. */
  public OptionalLong serverTime() {
    OptionalLong offset = clockOffset;
    return offset.isPresent() ? OptionalLong.of(offset.getAsLong() + localMillis()) : offset;
  }

  /** Tells one server process from another. Empty until the first connection. */
  public String serverId() {
    return serverId;
  }

  @Override
  public void close() {
    lane.close();
    wakeUps.close();
  }

  private WatchedLane.Wire<Command> dial(Duration timeout) throws IOException {
    Topology.Master master = topology.masterOf(keys.state(), timeout);
    RedisConnection connection = topology.open(master.address(), timeout);
    try {
      ServerInfo info = ServerInfo.of(connection);
      info.requireFit(topology, safety.allowEviction());
      serverId = info.serverId();
      LockScript script =
          new LockScript(
              connection,
              keys,
              context.term(),
              sitOut,
              safety,
              master.replicas(),
              millis -> clockOffset = OptionalLong.of(millis - localMillis()));
      script.prepare();
      noticesRestores = script.noticesRestores();
      // Whatever broke the last connection may have silenced the subscriber too.
      wakeUps.reconnect();
      return new MasterConnection(topology, safety, connection, script, serverId);
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static long localMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
