package dev.locktrial.jdbc;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.spi.Failures;
import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Leases as rows, on one connection for requests and one for wake-ups. */
final class LeaseTableStore implements Store {
  private final StoreContext context;
  private final Duration sitOut;
  private final Database database;
  private final LeaseSchema schema;
  private final Subscriber wakeUps;
  private final Lane<Request> lane;
  private volatile boolean behindPooler;
  private volatile boolean keepsDeadlines;
  private volatile String scriptForDba = "";

  LeaseTableStore(StoreContext context) {
    this.context = context;
    this.sitOut = context.sitOut();
    this.database = new Database(context.url());
    this.schema = new LeaseSchema(context.url());
    this.wakeUps =
        new Subscriber(
            context, timeout -> Notifications.open(database, context.serviceId(), timeout));
    this.lane = new Lane<>(context, this::dial);
    try {
      lane.connect();
    } catch (Exception e) {
      close();
      LockUnavailableException failure = Failures.cannotConnect(context.url(), e);
      throw scriptForDba.isEmpty()
          ? failure
          : new LockUnavailableException(
              failure.getMessage()
                  + ". Have your DBA run this script in the same database:\n\n"
                  + scriptForDba,
              e);
    }
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    CompletableFuture<Reply> reply =
        lane.send(request, request.deadline(), request.callerWaits() && keepsDeadlines);
    return request.operation() == Request.Operation.QUEUE ? reply.thenApply(this::covered) : reply;
  }

  /** Through a transaction pooler, LISTEN would stick to a connection that others then use. */
  private Reply covered(Reply reply) {
    if (reply instanceof Reply.Busy busy) {
      return behindPooler ? new Reply.Busy(Subscriber.QUICK_POLL) : wakeUps.cover(busy);
    }
    return reply;
  }

  private LeaseTableWire dial(Duration timeout) throws SQLException {
    Session session = database.open(timeout);
    behindPooler = session.isBehindPooler();
    keepsDeadlines = !session.mayUseTls();
    boolean ready = false;
    try {
      schema.ensure(session);
      LeaseTableWire wire = new LeaseTableWire(session, schema, context, sitOut, wakeUps::stamp);
      // An empty batch checks the role's rights, and starts any sit-out.
      wire.exchange(List.of(), timeout);
      // Whatever broke the last connection may have silenced the listener too.
      wakeUps.reconnect();
      ready = true;
      return wire;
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

  @Override
  public Duration term() {
    return context.term();
  }

  @Override
  public Guarantees guarantees() {
    Set<Hazard> open = EnumSet.of(Hazard.SPLIT_BRAIN, Hazard.CLOCK_JUMP);
    if (sitOut.isZero()) {
      open.add(Hazard.FAILOVER);
    }
    return Guarantees.except("postgres", open);
  }

  @Override
  public void close() {
    lane.close();
    wakeUps.close();
  }
}
