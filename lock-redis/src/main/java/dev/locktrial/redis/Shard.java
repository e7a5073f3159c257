package dev.locktrial.redis;

import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A set of locks that live on one master, and the lane that follows that master. Thread-safe. */
final class Shard implements AutoCloseable {
  private final StoreContext context;
  private final Topology topology;
  private final KeySpace keys;
  private final Protections protections;
  private final Subscriber wakeUps;
  private final Lane<Command> lane;
  private volatile OptionalLong clockOffset = OptionalLong.empty();
  private volatile String serverId = "";

  Shard(
      StoreContext context,
      Topology topology,
      KeySpace keys,
      Protections protections,
      Subscriber wakeUps) {
    this.context = context;
    this.topology = topology;
    this.keys = keys;
    this.protections = protections;
    this.wakeUps = wakeUps;
    this.lane = new Lane<>(context, this::dial);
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

  private Lane.Wire<Command> dial(Duration timeout) throws IOException {
    Topology.Master master = topology.masterOf(keys.state(), timeout);
    RedisConnection connection = RedisConnection.open(master.address(), topology.access(), timeout);
    try {
      serverId = ServerCheck.check(connection, topology, protections.allowEviction());
      ScriptWire wire =
          new ScriptWire(
              connection,
              keys,
              context.term(),
              protections,
              master.replicas(),
              millis -> clockOffset = OptionalLong.of(millis - localMillis()));
      wire.prepare();
      // Whatever broke the last connection may have silenced the subscriber too.
      wakeUps.reconnect();
      return new RecheckingWire(
          wire, () -> ServerCheck.check(connection, topology, protections.allowEviction()));
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static long localMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
