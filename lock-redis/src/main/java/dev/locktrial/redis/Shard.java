package dev.locktrial.redis;

import dev.locktrial.sitout.SitOut;
import dev.locktrial.sitout.WatchedLane;
import dev.locktrial.sitout.WatchedLane.CheckIn;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import dev.locktrial.support.Resources;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.Protocol;

/** A set of locks that live on one master, and the lane that follows that master. Thread-safe. */
final class Shard implements AutoCloseable {
  private static final String CHECK_IN = Resources.text(Shard.class, "check-in.lua");

  private final WatchedLane<Command> lane;
  private final StoreContext context;
  private final Topology topology;
  private final KeySpace keys;
  private final Protections protections;
  private final Subscriber wakeUps;
  private final SitOut sitOut;
  private volatile OptionalLong clockOffset = OptionalLong.empty();
  private volatile String serverId = "";
  private volatile boolean noticesRestores = true;

  Shard(
      StoreContext context,
      Topology topology,
      KeySpace keys,
      Protections protections,
      SitOut sitOut,
      ExecutorService watcher,
      Subscriber wakeUps) {
    this.context = context;
    this.topology = topology;
    this.keys = keys;
    this.protections = protections;
    this.wakeUps = wakeUps;
    this.sitOut = sitOut;

    this.lane =
        new WatchedLane<>(
            context, sitOut, watcher, topology instanceof Topology.Single, this::dial);
  }

  /** As {@link WatchedLane#awaitReadiness}. */
  static void awaitReadiness(List<Shard> shards, int needed) {
    WatchedLane.awaitReadiness(shards.stream().map(shard -> shard.lane).toList(), needed);
  }

  /** Whether every one of them can tell its state from a copy that was restored key by key. */
  static boolean noticeRestores(List<Shard> shards) {
    return shards.stream().allMatch(shard -> shard.noticesRestores);
  }

  void connect() throws Exception {
    lane.connect();
  }

  CompletableFuture<Reply> send(Command command, long deadline, boolean callerWaits) {
    CompletableFuture<Reply> reply = lane.send(command, deadline, callerWaits);
    if (command.verb() != Command.Verb.QUEUE && command.verb() != Command.Verb.AWAIT) {
      return reply;
    }
    return reply.thenApply(
        answer -> answer instanceof Reply.Busy busy ? wakeUps.cover(busy) : answer);
  }

  /** The server's wall clock in milliseconds, as estimated from its last reply. */
  OptionalLong serverTime() {
    OptionalLong offset = clockOffset;
    return offset.isPresent() ? OptionalLong.of(offset.getAsLong() + localMillis()) : offset;
  }

  /** Tells one server process from another. Empty until the first connection. */
  String serverId() {
    return serverId;
  }

  @Override
  public void close() {
    lane.close();
    wakeUps.close();
  }

  private WatchedLane.Wire<Command> dial(Duration timeout) throws IOException {
    Topology.Master master = topology.masterOf(keys.state(), timeout);
    RedisConnection connection = RedisConnection.open(master.address(), topology.access(), timeout);
    try {
      serverId = ServerCheck.check(connection, topology, protections.allowEviction());
      ScriptWire script =
          new ScriptWire(
              connection,
              keys,
              context.term(),
              sitOut,
              protections,
              master.replicas(),
              millis -> clockOffset = OptionalLong.of(millis - localMillis()));
      script.prepare();
      noticesRestores = ServerCheck.showsCompactHashes(connection, keys.state() + ":probe");
      // Whatever broke the last connection may have silenced the subscriber too.
      wakeUps.reconnect();
      return new MasterWire(connection, script, serverId);
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static long localMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  private final class MasterWire implements WatchedLane.Wire<Command> {
    private final RedisConnection connection;
    private final ScriptWire script;
    private final String server;

    MasterWire(RedisConnection connection, ScriptWire script, String server) {
      this.connection = connection;
      this.script = script;
      this.server = server;
    }

    @Override
    public List<Reply> exchange(List<Command> batch, Duration timeout) throws IOException {
      return script.exchange(batch, timeout);
    }

    @Override
    public String server() {
      return server;
    }

    @Override
    public boolean isReplaced(Duration timeout) throws IOException {
      if (!topology.includes(connection.address, timeout)) {
        return true;
      }
      try (RedisConnection other =
          RedisConnection.open(connection.address, topology.access(), timeout)) {
        return !ServerCheck.serverId(other, ServerInfo.of(other)).equals(server);
      }
    }

    @Override
    public CheckIn checkIn(Duration keep, Optional<Duration> lastElsewhere, Duration timeout)
        throws IOException {
      connection.setTimeout(timeout);
      // An operator can change the settings under open connections.
      ServerCheck.check(connection, topology, protections.allowEviction());
      List<?> report =
          (List<?>)
              connection.call(
                  Protocol.Command.EVAL,
                  CHECK_IN,
                  "1",
                  keys.state(),
                  Long.toString(context.term().toMillis()),
                  Long.toString(sitOut.option().toMillis()),
                  Long.toString(keep.toMillis()),
                  Long.toString(lastElsewhere.map(Duration::toMillis).orElse(-1L)));
      ScriptWire.Standing standing = script.standing();
      return CheckIn.ofMillis(
          (Long) report.get(0),
          (Long) report.get(1),
          report.get(2).equals(1L) ? standing.sitOutMillis() : 0,
          standing.lacksReplicas());
    }

    @Override
    public void close() {
      script.close();
    }
  }
}
