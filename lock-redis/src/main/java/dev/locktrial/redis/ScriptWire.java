package dev.locktrial.redis;

import static redis.clients.jedis.Protocol.Command.EVAL;
import static redis.clients.jedis.Protocol.Command.EVALSHA;
import static redis.clients.jedis.Protocol.Command.SCRIPT;
import static redis.clients.jedis.Protocol.Command.WAIT;

import dev.locktrial.encoding.ScriptResults;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.support.Resources;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/** Runs batches through the lock script on one master, and waits for its replicas. */
final class ScriptWire implements Lane.Wire<Command> {
  private static final String SOURCE = Resources.text(ScriptWire.class, "locks.lua");
  private static final int HEADER = 4;

  private final RedisConnection connection;
  private final KeySpace keys;
  private final String term;
  private final SitOut sitOut;
  private final List<String> otherSettings;
  private final LongConsumer serverClock;
  private String sha = "";

  ScriptWire(
      RedisConnection connection,
      KeySpace keys,
      Duration term,
      SitOut sitOut,
      Protections protections,
      int knownReplicas,
      LongConsumer serverClock) {
    this.connection = connection;
    this.keys = keys;
    this.serverClock = serverClock;
    this.term = Long.toString(term.toMillis());
    this.sitOut = sitOut;
    this.otherSettings =
        List.of(
            Integer.toString(protections.replicas().orElse(knownReplicas)),
            protections.replicas().isPresent() ? "fixed" : "least",
            keys.wakeChannelStart());
  }

  /** Loads the script, and runs an empty batch: that checks the server and starts its sit-out. */
  void prepare() throws IOException {
    sha = RedisConnection.text(connection.call(SCRIPT, "LOAD", SOURCE));
    try {
      List<?> results = run(List.of());
      if (number(results, 1) > 0) {
        acknowledgements(0, Duration.ofMillis(1));
      }
    } catch (JedisDataException e) {
      if (String.valueOf(e.getMessage()).matches("(?is).*(can't run|no permissions to run).*")) {
        throw new IOException(
            "an ACL denies a command of the lock script. It needs INFO to notice a restart or"
                + " failover (opt out with sitOut=0s&replicas=0)",
            e);
      }
      throw e;
    }
  }

  /** What keeps the server from granting. */
  record Standing(long sitOutMillis, boolean lacksReplicas) {}

  /** It begins a sit-out if one is due. */
  Standing standing() {
    List<?> results = run(List.of());
    return new Standing(number(results, 3), number(results, 2) < number(results, 1));
  }

  @Override
  public List<Reply> exchange(List<Command> batch, Duration timeout) throws IOException {
    long deadline = System.nanoTime() + timeout.toNanos();
    connection.setTimeout(timeout);
    List<?> results = run(batch);
    long needed = number(results, 1);
    long attached = number(results, 2);
    if (attached < needed) {
      throw noMajority(attached, needed);
    }
    Duration sitOutLeft = Duration.ofMillis(number(results, 3));
    List<Reply> replies = new ArrayList<>(batch.size());
    boolean promised = false;
    for (Command command : batch) {
      long result = number(results, HEADER + replies.size());
      promised |= result > 0 && command.verb() != Command.Verb.RELEASE;
      replies.add(reply(command, result, sitOutLeft));
    }
    if (promised && needed > 0) {
      Duration left = Duration.ofNanos(Math.max(2_000_000, deadline - System.nanoTime()));
      connection.setTimeout(left);
      // WAIT gives up a little before the socket does, so that the failure can name its cause.
      long acknowledged = acknowledgements(needed, left.minus(left.dividedBy(8)));
      if (acknowledged < needed) {
        throw noMajority(acknowledged, needed);
      }
    }
    return replies;
  }

  @Override
  public void close() {
    connection.close();
  }

  private Reply reply(Command command, long result, Duration sitOutLeft) {
    if (command.verb() == Command.Verb.ARRIVE || command.verb() == Command.Verb.COUNT) {
      return ScriptResults.ofTally(result);
    }
    if (!command.verb().acquires()) {
      return Reply.Found.of(result > 0);
    }
    if (!sitOutLeft.isZero()) {
      return SitOut.reply("Redis at " + connection.address, sitOutLeft);
    }
    return ScriptResults.ofAdmission(result);
  }

  private List<?> run(List<Command> batch) {
    List<?> results;
    try {
      results = (List<?>) connection.call(arguments(EVALSHA, sha, batch));
    } catch (JedisNoScriptException flushed) {
      results = (List<?>) connection.call(arguments(EVAL, SOURCE, batch));
    }
    serverClock.accept(number(results, 0));
    return results;
  }

  private CommandArguments arguments(Protocol.Command eval, String script, List<Command> batch) {
    List<String> latches = new ArrayList<>();
    for (Command command : batch) {
      if (command.claim().mode().rule() == Mode.Rule.LATCH) {
        latches.add(keys.arrivals(command.claim()));
      }
    }
    CommandArguments arguments =
        new CommandArguments(eval)
            .add(script)
            .add(1 + batch.size() + latches.size())
            .add(keys.state());
    batch.forEach(command -> arguments.add(keys.lock(command.claim().key())));
    latches.forEach(arguments::add);
    arguments.add(term).add(sitOut.length().toMillis());
    otherSettings.forEach(arguments::add);
    batch.forEach(command -> arguments.add(command.argument()));
    return arguments;
  }

  private long acknowledgements(long needed, Duration patience) throws IOException {
    try {
      return (Long)
          connection.call(WAIT, Long.toString(needed), Long.toString(patience.toMillis()));
    } catch (JedisAccessControlException e) {
      throw new IOException(
          "WAIT is needed to confirm grants with replicas (opt out with replicas=0)", e);
    }
  }

  /** A failure and not a reply, so that the lane dials again and finds any new master. */
  private IOException noMajority(long reached, long needed) {
    return new IOException(
        ("Redis at %s reaches %d of the %d replicas that it needs for a majority, so it may have"
                + " been replaced. If replicas were removed on purpose, say how many remain with"
                + " replicas=N (opt out with replicas=0)")
            .formatted(connection.address, reached, needed));
  }

  private static long number(List<?> results, int index) {
    return (Long) results.get(index);
  }
}
