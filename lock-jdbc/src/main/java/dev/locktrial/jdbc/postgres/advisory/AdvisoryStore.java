package dev.locktrial.jdbc.postgres.advisory;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.jdbc.postgres.Database;
import dev.locktrial.jdbc.postgres.PostgresSession;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Failures;
import dev.locktrial.support.Resources;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;

/**
 * Takes free advisory locks on one shared session. A claim that must wait borrows a session from a
 * pool and waits in the server's own queue, or polls if the pool has none left.
 */
final class AdvisoryStore implements Store {
  private static final int WAITING_SESSIONS = 8;
  private static final int DEFAULT_MAX_LOCKS = 2000;

  private final StoreContext context;
  private final Database database;
  private final int maxLocks;
  private final boolean sessionPooler;
  private final Lane<Request> shared;
  private final HikariDataSource pool;
  private final ExecutorService workers;
  private final Semaphore freeSessions = new Semaphore(WAITING_SESSIONS);
  private final Map<String, WaitingSession> waiting = new ConcurrentHashMap<>();

  AdvisoryStore(StoreContext context) {
    this.context = context;
    this.database = new Database(context.url());
    this.maxLocks = context.url().count("maxLocks").orElse(DEFAULT_MAX_LOCKS);
    this.sessionPooler = context.url().flag("sessionPooler");
    this.shared = new Lane<>(context, this::dial);
    try {
      shared.connect();
    } catch (Exception e) {
      shared.close();
      throw Failures.cannotConnect(context.url(), e);
    }
    this.pool = newPool();
    // Each session may need one thread to wait and another to cancel that wait.
    this.workers = context.threads().pool("advisory", 2 * WAITING_SESSIONS);
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    WaitingSession session = waiting.get(request.claim().id());
    if (session == null) {
      return onShared(request)
          .thenApply(reply -> {
            if (reply instanceof Reply.Busy && request.operation() == Operation.QUEUE) {
              joinQueue(request.claim());
            }
            return reply;
          });
    }
    if (session.hasLock()) {
      return session.send(request);
    }
    if (request.operation() == Operation.QUEUE) {
      // Asking on the shared session shows that the server still answers. It also takes the lock if
      // that is free and the waiting session has missed it.
      return onShared(request)
          .thenCompose(reply ->
              reply instanceof Reply.Granted
                  ? session.abandon().thenApply(_ -> reply)
                  : CompletableFuture.completedFuture(reply));
    }
    return session.abandon().thenCompose(_ -> onShared(request));
  }

  /** Not on the caller's thread, whose short deadline could end the session and all its locks. */
  private CompletableFuture<Reply> onShared(Request request) {
    return shared.send(request, request.deadline(), false);
  }

  private void joinQueue(Claim claim) {
    if (freeSessions.tryAcquire()) {
      WaitingSession session = new WaitingSession(claim, context, workers);
      waiting.put(claim.id(), session);
      session
          .start(pool)
          .thenRun(() -> {
            waiting.remove(claim.id(), session);
            freeSessions.release();
          });
    }
  }

  private AdvisoryConnection dial(Duration timeout) throws SQLException {
    PostgresSession session = database.open(timeout);
    try {
      if (session.isBehindPooler && !sessionPooler) {
        throw new SQLException(
            "the connection goes through a pooler, which in transaction mode would share an advisory"
                + " lock between clients. Use the lease table (remove advisory: from the URL), or"
                + " set sessionPooler=true if the pooler is in session mode");
      }
      if (session.number("show server_version_num") < Database.OLDEST_FOR_ADVISORY_LOCKS) {
        throw new SQLException(
            "only PostgreSQL 14 or later can free the advisory lock of a frozen client");
      }
      return new AdvisoryConnection(session, context, maxLocks);
    } catch (SQLException e) {
      session.abort();
      throw e;
    }
  }

  private HikariDataSource newPool() {
    HikariConfig config = new HikariConfig();
    config.setPoolName("locktrial-advisory");
    config.setDataSource(database.dataSource(StoreContext.CONNECT_TIMEOUT));
    config.setThreadFactory(context.threads().named("advisory-pool"));
    config.setMaximumPoolSize(WAITING_SESSIONS);
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(context.timeout().toMillis());
    config.setValidationTimeout(context.timeout().toMillis());
    config.setConnectionInitSql(Resources.text(AdvisoryStore.class, "waiting-session.sql"));
    return new HikariDataSource(config);
  }

  @Override
  public Duration term() {
    return context.term();
  }

  /** A lock ends with its session. Tokens come from the clock, so they still rise after that. */
  @Override
  public Guarantees guarantees() {
    Set<Hazard> exclusive =
        EnumSet.of(
            Hazard.HOLDER_CRASH,
            Hazard.HOLDER_PAUSE,
            Hazard.PARTITION,
            Hazard.LOST_REPLY,
            Hazard.EVICTION);
    Set<Hazard> rising = EnumSet.copyOf(exclusive);
    rising.addAll(List.of(Hazard.CONNECTION_RESET, Hazard.RESTART));
    return new Guarantees("postgres-advisory", exclusive, rising);
  }

  @Override
  public void close() {
    shared.close();
    waiting.values().forEach(WaitingSession::abort);
    workers.shutdownNow();
    pool.close();
  }
}
