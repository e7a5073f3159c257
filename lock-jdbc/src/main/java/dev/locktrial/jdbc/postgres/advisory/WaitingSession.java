package dev.locktrial.jdbc.postgres.advisory;

import dev.locktrial.jdbc.Session;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.StoreContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A borrowed session that waits in the server's own queue for one claim, and then holds its lock.
 * Thread-safe: the steps after the wait run one at a time.
 */
final class WaitingSession {
  private static final Logger LOG = LoggerFactory.getLogger(WaitingSession.class);
  private static final String WAIT =
      "select set_config('idle_session_timeout', ?, false), pg_advisory_lock(?)";
  private static final long CANCEL_INTERVAL_MILLIS = 20;

  private record Borrowed(Connection connection, Session session, AdvisoryConnection locks) {}

  private final Claim claim;
  private final StoreContext context;
  private final Executor workers;
  private final CompletableFuture<Void> waited = new CompletableFuture<>();
  private final CompletableFuture<Void> returned = new CompletableFuture<>();
  private volatile @Nullable Borrowed borrowed;
  private volatile boolean unwanted;
  private CompletableFuture<?> lastStep = CompletableFuture.completedFuture(null);

  WaitingSession(Claim claim, StoreContext context, Executor workers) {
    this.claim = claim;
    this.context = context;
    this.workers = workers;
  }

  /** Starts the wait, and returns a future that completes once the session has been given up. */
  CompletableFuture<Void> start(DataSource pool) {
    workers.execute(() -> await(pool));
    return returned;
  }

  boolean hasLock() {
    return waited.isDone() && !waited.isCompletedExceptionally() && !unwanted;
  }

  /** Sends a request about the lock that this session has. */
  CompletableFuture<Reply> send(Request request) {
    return next(() -> {
      try {
        AdvisoryConnection locks = Objects.requireNonNull(borrowed).locks;
        Reply reply = locks.exchange(List.of(request), context.timeout()).getFirst();
        if (request.operation() == Request.Operation.RELEASE) {
          giveBack();
        }
        return reply;
      } catch (SQLException | RuntimeException | Error e) {
        abort();
        throw new CompletionException(e);
      }
    });
  }

  /** Ends the wait. The server may grant the lock as the cancel arrives, so it also unlocks. */
  CompletableFuture<Reply> abandon() {
    unwanted = true;
    return next(() -> {
      try {
        if (!returned.isDone()) {
          cancelAndUnlock();
        }
      } catch (SQLException | TimeoutException | RuntimeException | Error e) {
        abort();
        LOG.debug("Could not cancel a wait, so its session is closed", e);
      } catch (InterruptedException e) {
        abort();
        Thread.currentThread().interrupt();
      }
      return Reply.Found.NOT_HELD;
    });
  }

  /** Closes the session, which frees whatever it holds or waits for. */
  synchronized void abort() {
    unwanted = true;
    if (borrowed != null && !returned.isDone()) {
      borrowed.locks.close();
    }
    giveBack();
  }

  private void await(DataSource pool) {
    try {
      Connection connection = pool.getConnection();
      Session session = new Session(connection);
      AdvisoryConnection locks = new AdvisoryConnection(session, context, 1);
      synchronized (this) {
        if (unwanted) {
          connection.close();
          giveBack();
          waited.cancel(false);
          return;
        }
        borrowed = new Borrowed(connection, session, locks);
      }
      session.setTimeout(Duration.ZERO);
      // The server grants the lock to waiters whose clients have died too, and each would keep it
      // for a term. So a waiter has only a short time to confirm its grant, and the full term
      // starts then.
      long confirmMillis = Math.clamp(context.term().toMillis() / 10, 250, 1000);
      long key = AdvisoryConnection.key(claim);
      session.query(WAIT, (_, rowNumber) -> rowNumber, Long.toString(confirmMillis), key);
      locks.adopt(claim);
      waited.complete(null);
      context.events().wake(claim.id());
    } catch (SQLException | RuntimeException | Error e) {
      if (!unwanted) {
        abort();
      }
      waited.completeExceptionally(e);
    }
  }

  private void cancelAndUnlock() throws SQLException, InterruptedException, TimeoutException {
    Borrowed open;
    synchronized (this) {
      open = borrowed;
      if (open == null) {
        giveBack();
        return;
      }
    }
    // The server ignores a cancel that overtakes the statement, so it is repeated.
    long deadline = System.nanoTime() + context.timeout().toNanos();
    while (!waited.isDone()) {
      open.connection.unwrap(PGConnection.class).cancelQuery();
      try {
        waited.get(CANCEL_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (ExecutionException _) {
        break;
      } catch (TimeoutException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
      }
    }
    open.session.setTimeout(context.timeout());
    open.session.execute(
        "select pg_advisory_unlock_all(), set_config('idle_session_timeout', '0', false)");
    giveBack();
  }

  private synchronized void giveBack() {
    try {
      if (borrowed != null && !returned.isDone()) {
        borrowed.connection.close();
      }
    } catch (SQLException e) {
      LOG.debug("Could not return a connection to the pool", e);
    }
    returned.complete(null);
  }

  private synchronized CompletableFuture<Reply> next(Supplier<Reply> step) {
    CompletableFuture<Reply> result = lastStep.handleAsync((_, _) -> step.get(), workers);
    lastStep = result;
    return result;
  }
}
