package dev.locktrial.jdbc.postgres.advisory;

import dev.locktrial.jdbc.Session;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Failures;
import dev.locktrial.support.Resources;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

/** The advisory locks of one session. It never blocks on a lock, so many claims can share it. */
final class AdvisoryConnection implements Lane.Wire<Request> {
  private static final String SQL = Resources.text(AdvisoryConnection.class, "advisory.sql");

  /** For a claim with no session in the server's queue, polling is the only way to find out. */
  private static final Reply BUSY = new Reply.Busy(Duration.ofMillis(100));

  private record Hold(String claimId, long expiresAt) {}

  /** What to do in the database, and how to read the result. */
  private record Step(String verb, long key, LongFunction<Reply> reply) {
    static Step answer(Reply reply) {
      return new Step("keep", 0, _ -> reply);
    }
  }

  private final Session session;
  private final StoreContext context;
  private final int maxLocks;

  /** The server would grant a key again to the session that has it, so this map must refuse it. */
  private final Map<Long, Hold> holds = new ConcurrentHashMap<>();

  private volatile String endedBy = "it was closed";

  AdvisoryConnection(Session session, StoreContext context, int maxLocks) {
    this.session = session;
    this.context = context;
    this.maxLocks = maxLocks;
  }

  /** A name that is a 64-bit number is its own key, and so excludes other users of that key. */
  static long key(String name, String escapedName) {
    if (name.matches("0|-?[1-9]\\d{0,18}") && new BigInteger(name).bitLength() < Long.SIZE) {
      return Long.parseLong(name);
    }
    return ByteBuffer.wrap(Keys.sha256(escapedName)).getLong();
  }

  static long key(Claim claim) {
    return key(claim.name(), claim.key());
  }

  /** Records a lock that this session has obtained by waiting. */
  void adopt(Claim claim) {
    holds.put(key(claim), newHold(claim));
  }

  @Override
  public List<Reply> exchange(List<Request> batch, Duration timeout) throws SQLException {
    // The driver closes the socket at a time-out, which frees every lock of this session. Waiting
    // a whole term first means that none of their leases is still valid.
    session.setTimeout(holds.isEmpty() ? timeout : context.term());
    List<Step> steps = dropExpired();
    int first = steps.size();
    batch.forEach(request -> steps.add(plan(request)));
    Long[] results = run(steps);
    List<Reply> replies = new ArrayList<>(batch.size());
    for (int i = first; i < steps.size(); i++) {
      replies.add(steps.get(i).reply.apply(results[i]));
    }
    return replies;
  }

  /** The holders are told first, because closing the socket gives their locks to others. */
  @Override
  public void close() {
    for (Hold hold : holds.values()) {
      context.events().lost(hold.claimId, "its PostgreSQL session ended: " + endedBy);
    }
    session.abort();
  }

  /** A claim whose release never got through would otherwise live as long as the session. */
  private List<Step> dropExpired() {
    List<Step> steps = new ArrayList<>();
    long now = System.nanoTime();
    holds.forEach((key, hold) -> {
      if (now - hold.expiresAt >= 0) {
        holds.remove(key);
        steps.add(new Step("drop", key, _ -> Reply.Found.HELD));
      }
    });
    return steps;
  }

  private Step plan(Request request) {
    Claim claim = request.claim();
    long key = key(claim);
    Hold hold = holds.get(key);
    boolean own = hold != null && hold.claimId.equals(claim.id());
    return switch (request.operation()) {
      case RELEASE -> own ? drop(key) : Step.answer(Reply.Found.NOT_HELD);
      case RENEW -> {
        if (own) {
          adopt(claim);
        }
        yield Step.answer(Reply.Found.of(own));
      }
      case QUEUE, TRY -> hold == null || own ? take(claim, key, own) : Step.answer(BUSY);
      case ARRIVE, COUNT -> throw new UnsupportedOperationException("Advisory locks have no latch");
    };
  }

  private Step drop(long key) {
    holds.remove(key);
    return new Step("drop", key, result -> Reply.Found.of(result > 0));
  }

  private Step take(Claim claim, long key, boolean own) {
    if (!own && holds.size() >= maxLocks) {
      return Step.answer(
          new Reply.Withheld(
              ("this service already holds or asks for %d advisory locks, and they share a small"
                      + " table with every other lock in the server (raise maxLocks to allow more)")
                  .formatted(maxLocks),
              Duration.ofMillis(100)));
    }
    holds.put(key, newHold(claim));
    return new Step(
        own ? "keep" : "take",
        key,
        result -> {
          if (result > 0) {
            return new Reply.Granted(result);
          }
          holds.remove(key);
          return BUSY;
        });
  }

  private Hold newHold(Claim claim) {
    return new Hold(claim.id(), System.nanoTime() + context.term().toNanos());
  }

  private Long[] run(List<Step> steps) throws SQLException {
    long asked = steps.stream().filter(step -> step.verb.equals("take")).count();
    try {
      return session.query(
          SQL,
          (row, _) -> (Long[]) row.getArray(1).getArray(),
          steps.stream().map(Step::verb).toArray(String[]::new),
          steps.stream().mapToLong(Step::key).toArray(),
          holds.size() > asked,
          Long.toString(context.term().toMillis()));
    } catch (SQLException e) {
      endedBy = Failures.describe(e);
      throw e;
    }
  }
}
