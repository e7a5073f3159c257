package dev.locktrial.jdbc.postgres.table;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.LockException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.jdbc.Session;
import dev.locktrial.jdbc.postgres.Database;
import dev.locktrial.jdbc.postgres.PostgresSession;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.sitout.WatchedLane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import dev.locktrial.support.Failures;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Leases as rows, on one connection for requests and one for wake-ups. */
final class LeaseTableStore implements Store {
  /** How long a missing schema is left alone: a restore fails if a client recreates it first. */
  private static final long RESTORE_WAIT = Duration.ofSeconds(1).toNanos();

  private final StoreContext context;
  private final SitOut sitOut;
  private final Database database;
  private final LeaseSchema schema;
  private final Subscriber wakeUps;
  private final WatchedLane<Request> lane;
  private volatile boolean behindPooler;
  private volatile boolean keepsDeadlines;
  private volatile String scriptForDba = "";
  private volatile OptionalLong mayInstallAt;

  LeaseTableStore(StoreContext context) {
    this.context = context;
    this.sitOut = new SitOut(context, SitOut.optionOf(context));
    this.mayInstallAt = OptionalLong.of(context.scheduler().now());
    this.database = new Database(context.url());
    this.schema = new LeaseSchema(context.url());
    this.wakeUps =
        new Subscriber(
            context, timeout -> NotificationFeed.open(database, context.serviceId(), timeout));
    this.lane =
        new WatchedLane<>(context, sitOut, context.threads().pool("watch", 1), true, this::dial);
    try {
      lane.connect();
      WatchedLane.awaitReadiness(List.of(lane), 1);
    } catch (LockException e) {
      close();
      throw e;
    } catch (Exception e) {
      close();
      LockUnavailableException failure = Failures.cannotConnect(context.url(), e);
      String advice = ". Have your DBA run this script in the same database:\n\n" + scriptForDba;
      throw scriptForDba.isEmpty()
          ? failure
          : new LockUnavailableException(failure.getMessage() + advice, e);
    }
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    CompletableFuture<Reply> reply =
        lane.send(request, request.deadline(), request.callerWaits() && keepsDeadlines);
    return request.operation() == Request.Operation.QUEUE
        ? reply.thenApply(this::withWakeUp)
        : reply;
  }

  /** Behind a pooler, waiters poll, since LISTEN would stay on a connection that others use. */
  private Reply withWakeUp(Reply reply) {
    if (reply instanceof Reply.Busy busy) {
      return behindPooler ? new Reply.Busy(Subscriber.QUICK_POLL) : wakeUps.cover(busy);
    }
    return reply;
  }

  private LeaseTableConnection dial(Duration timeout) throws SQLException {
    PostgresSession session = database.open(timeout);
    behindPooler = session.isBehindPooler;
    keepsDeadlines = !session.mayUseTls;
    boolean ready = false;
    try {
      if (!schema.isCurrent(session)) {
        install(session);
      }
      mayInstallAt = OptionalLong.empty();
      LeaseTableConnection connection =
          new LeaseTableConnection(database, session, schema, context, sitOut, wakeUps::stamp);
      // An empty batch checks the role's rights, and starts any sit-out.
      connection.exchange(List.of(), timeout);
      // Whatever broke the last connection may have silenced the listener too.
      wakeUps.reconnect();
      ready = true;
      return connection;
    } catch (SQLException e) {
      if (LeaseSchema.isDenied(e)) {
        scriptForDba = schema.scriptFor(session);
      }
      throw e;
    } finally {
      if (!ready) {
        session.abort();
      }
    }
  }

  private void install(Session session) throws SQLException {
    long now = context.scheduler().now();
    long allowedAt = mayInstallAt.orElse(now + RESTORE_WAIT);
    mayInstallAt = OptionalLong.of(allowedAt);
    if (now - allowedAt < 0) {
      throw new SQLException("the schema is missing or out of date, as after a restore");
    }
    schema.install(session);
  }

  @Override
  public Duration term() {
    return context.term();
  }

  @Override
  public Guarantees guarantees() {
    Set<Hazard> exceptions = EnumSet.of(Hazard.SPLIT_BRAIN, Hazard.CLOCK_JUMP);
    if (sitOut.option().isZero()) {
      exceptions.addAll(Set.of(Hazard.FAILOVER, Hazard.REPLACEMENT, Hazard.RESTORE));
    }
    return Guarantees.except("postgres", exceptions);
  }

  @Override
  public void close() {
    lane.close();
    wakeUps.close();
  }
}
