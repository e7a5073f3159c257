package dev.locktrial.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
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
 * Advisory locks. Free ones are taken on one shared session. A claim that must wait borrows a
 * session to stand in the server's queue, or polls when all of those are in use.
 */
final class AdvisoryStore implements Store {
  private static final int QUEUED_SESSIONS = 8;
  private static final int DEFAULT_MAX_LOCKS = 2000;
  static final int OLDEST_SERVER = 140_000;

  private final StoreContext context;
  private final Database database;
  private final int maxLocks;
  private final boolean sessionPooler;
  private final Lane<Request> shared;
  private final HikariDataSource pool;
  private final ExecutorService workers;
  private final Semaphore freeSessions = new Semaphore(QUEUED_SESSIONS);
  private final Map<String, QueuedSession> queued = new ConcurrentHashMap<>();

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
    this.workers = context.threads().pool("advisory", 2 * QUEUED_SESSIONS);
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    QueuedSession session = queued.get(request.claim().id());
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
      // This shows that the server still answers, and takes the lock if the wait has gone astray.
      return onShared(request)
          .thenCompose(reply ->
              reply instanceof Reply.Granted
                  ? session.abandon().thenApply(abandoned -> reply)
                  : CompletableFuture.completedFuture(reply));
    }
    return session.abandon().thenCompose(abandoned -> onShared(request));
  }

  /** Never on the caller's thread: a session that holds locks must not be given up in haste. */
  private CompletableFuture<Reply> onShared(Request request) {
    return shared.send(request, request.deadline(), false);
  }

  private void joinQueue(Claim claim) {
    if (freeSessions.tryAcquire()) {
      QueuedSession session = new QueuedSession(claim, context, workers);
      queued.put(claim.id(), session);
      session
          .start(pool)
          .thenRun(() -> {
            queued.remove(claim.id(), session);
            freeSessions.release();
          });
    }
  }

  private AdvisoryWire dial(Duration timeout) throws SQLException {
    Session session = database.open(timeout);
    try {
      if (session.isBehindPooler() && !sessionPooler) {
        throw new SQLException(
            "the connection goes through a pooler, which in transaction mode would share an advisory"
                + " lock between clients. Use the lease table (remove advisory: from the URL), or"
                + " set sessionPooler=true if the pooler is in session mode");
      }
      if (session.query("show server_version_num", (row, n) -> row.getInt(1)) < OLDEST_SERVER) {
        throw new SQLException(
            "only PostgreSQL 14 or later can free the advisory lock of a frozen client");
      }
      return new AdvisoryWire(session, context, maxLocks);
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
    config.setMaximumPoolSize(QUEUED_SESSIONS);
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(context.timeout().toMillis());
    config.setValidationTimeout(context.timeout().toMillis());
    config.setConnectionInitSql(Resources.text(AdvisoryStore.class, "queued-session.sql"));
    return new HikariDataSource(config);
  }

  @Override
  public Duration term() {
    return context.term();
  }

  /** Locks live in a session's memory, but tokens come from the clock, and so outlive it. */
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
    queued.values().forEach(QueuedSession::abort);
    workers.shutdownNow();
    pool.close();
  }
}
