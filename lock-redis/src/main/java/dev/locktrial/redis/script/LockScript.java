package dev.locktrial.redis.script;

import static redis.clients.jedis.Protocol.Command.EVAL;
import static redis.clients.jedis.Protocol.Command.EVALSHA;
import static redis.clients.jedis.Protocol.Command.SCRIPT;
import static redis.clients.jedis.Protocol.Command.WAIT;

import dev.locktrial.encoding.ScriptResults;
import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.script.Command.Verb;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.sitout.WatchedLane.CheckIn;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.support.Resources;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/** Runs the lock script on one connection to a master, and waits for that master's replicas. */
final class LockScript {
  private static final String SOURCE = Resources.text(LockScript.class, "locks.lua");
  private static final String CHECK_IN = Resources.text(LockScript.class, "check-in.lua");
  private static final String PROBE = Resources.text(LockScript.class, "shows-compact-hashes.lua");

  // Where each value is in the script's reply.
  private static final int SERVER_TIME = 0;
  private static final int REPLICAS_NEEDED = 1;
  private static final int REPLICAS_ATTACHED = 2;
  private static final int SIT_OUT_LEFT = 3;
  private static final int FIRST_RESULT = 4;

  private final RedisConnection connection;
  private final KeySpace keys;
  private final String term;
  private final SitOut sitOut;
  private final List<String> otherSettings;
  private final LongConsumer serverClock;
  private String sha = "";

  LockScript(
      RedisConnection connection,
      KeySpace keys,
      Duration term,
      SitOut sitOut,
      SafetyOptions safety,
      int knownReplicas,
      LongConsumer serverClock) {
    this.connection = connection;
    this.keys = keys;
    this.serverClock = serverClock;
    this.term = Long.toString(term.toMillis());
    this.sitOut = sitOut;
    this.otherSettings =
        List.of(
            Integer.toString(safety.replicas().orElse(knownReplicas)),
            safety.replicas().isPresent() ? "fixed" : "least",
            keys.wakeChannelPrefix());
  }

  /** The value of a text constant that the script defines. */
  static String constant(String name) {
    Pattern definition = Pattern.compile("(?m)^local " + name + " = '(.*)'");
    return definition.matcher(SOURCE).results().findFirst().orElseThrow().group(1);
  }

  /** Loads the script, and runs an empty batch: that checks the server and starts its sit-out. */
  void prepare() throws IOException {
    sha = RedisConnection.text(connection.call(SCRIPT, "LOAD", SOURCE));
    try {
      if (number(run(List.of()), REPLICAS_NEEDED) > 0) {
        // This only checks that an ACL allows WAIT.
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

  /** Whether the script can notice a restore. It needs to see whether a hash is compact. */
  boolean noticesRestores() {
    try {
      return connection.call(EVAL, PROBE, "1", keys.state() + ":probe").equals(1L);
    } catch (JedisDataException _) {
      return false;
    }
  }

  /** Records this service's lease. An empty batch then begins a sit-out if one is due. */
  CheckIn checkIn(Duration keep, Optional<Duration> lastElsewhere) {
    CommandArguments arguments =
        new CommandArguments(EVAL).addObjects(CHECK_IN, 1, keys.state(), term);
    arguments.add(sitOut.option().toMillis()).add(keep.toMillis());
    arguments.add(lastElsewhere.map(Duration::toMillis).orElse(-1L).longValue());
    List<?> report = (List<?>) connection.call(arguments);
    List<?> results = run(List.of());
    boolean beganEmpty = number(report, 2) == 1;
    return CheckIn.ofMillis(
        number(report, 0),
        number(report, 1),
        beganEmpty ? number(results, SIT_OUT_LEFT) : 0,
        number(results, REPLICAS_ATTACHED) < number(results, REPLICAS_NEEDED));
  }

  List<Reply> exchange(List<Command> batch, Duration timeout) throws IOException {
    long deadline = System.nanoTime() + timeout.toNanos();
    connection.setTimeout(timeout);
    List<?> results = run(batch);
    long needed = number(results, REPLICAS_NEEDED);
    long attached = number(results, REPLICAS_ATTACHED);
    if (attached < needed) {
      throw noMajority(attached, needed);
    }
    Duration sitOutLeft = Duration.ofMillis(number(results, SIT_OUT_LEFT));
    List<Reply> replies = new ArrayList<>(batch.size());
    boolean mustReplicate = false;
    for (Command command : batch) {
      long result = number(results, FIRST_RESULT + replies.size());
      mustReplicate |= result > 0 && command.verb() != Verb.RELEASE;
      replies.add(reply(command, result, sitOutLeft));
    }
    if (mustReplicate && needed > 0) {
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

  private Reply reply(Command command, long result, Duration sitOutLeft) {
    return switch (command.verb()) {
      case ARRIVE, COUNT -> ScriptResults.ofTally(result);
      case RENEW, RELEASE, RAISE, YIELD, DROP -> Reply.Found.of(result > 0);
      case QUEUE, AWAIT, TRY ->
          sitOutLeft.isZero()
              ? ScriptResults.ofAdmission(result)
              : SitOut.reply("Redis at " + connection.address, sitOutLeft);
    };
  }

  private List<?> run(List<Command> batch) {
    List<?> results;
    try {
      results = (List<?>) connection.call(arguments(EVALSHA, sha, batch));
    } catch (JedisNoScriptException _) {
      results = (List<?>) connection.call(arguments(EVAL, SOURCE, batch));
    }
    serverClock.accept(number(results, SERVER_TIME));
    return results;
  }

  private CommandArguments arguments(Protocol.Command eval, String script, List<Command> batch) {
    List<String> latches = new ArrayList<>();
    for (Command command : batch) {
      if (command.claim().mode().rule() == Mode.Rule.LATCH) {
        latches.add(keys.arrivals(command.claim()));
      }
    }
    CommandArguments arguments = new CommandArguments(eval).add(script);
    arguments.add(1 + batch.size() + latches.size()).add(keys.state());
    batch.forEach(command -> arguments.add(keys.lock(command.claim().key())));
    latches.forEach(arguments::add);
    arguments.add(term).add(sitOut.length().toMillis());
    otherSettings.forEach(arguments::add);
    batch.forEach(command -> arguments.add(command.argument()));
    return arguments;
  }

  private long acknowledgements(long needed, Duration timeout) throws IOException {
    try {
      return (Long) connection.call(WAIT, Long.toString(needed), Long.toString(timeout.toMillis()));
    } catch (JedisAccessControlException e) {
      throw new IOException(
          "WAIT is needed to confirm grants with replicas (opt out with replicas=0)", e);
    }
  }

  /** This is thrown, not replied, so that the lane connects again and finds any new master. */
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
