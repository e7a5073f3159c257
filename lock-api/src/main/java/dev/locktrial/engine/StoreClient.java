package dev.locktrial.engine;

import dev.locktrial.Guarantees;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Failures;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The engine's side of its store: it names claims, sets deadlines, and has the clock. */
final class StoreClient {
  private static final Logger LOG = LoggerFactory.getLogger(StoreClient.class);
  private static final long WARNING_INTERVAL = Duration.ofSeconds(10).toNanos();
  private static final long RETRY_STEP = Duration.ofMillis(20).toNanos();
  private static final int RETRY_STEPS = 5;

  private final Store store;
  private final StoreContext context;
  private final long timeout;
  private final AtomicLong claims = new AtomicLong();
  private volatile long nextWarning;
  private volatile boolean closed;

  StoreClient(Store store, StoreContext context) {
    this.store = store;
    this.context = context;
    this.timeout = context.timeout().toNanos();
    this.nextWarning = now();
  }

  String newClaimId() {
    return context.serviceId() + "-" + claims.incrementAndGet();
  }

  /**
   * Sends a request. Call it while holding no monitor: it may do I/O, and may answer before it
   * returns.
   *
   * @param callerWaitsUntil present if this thread may do the I/O, until that time
   */
  void send(
      Operation operation, Claim claim, OptionalLong callerWaitsUntil, Consumer<Answer> whenDone) {
    long sentAt = now();
    long deadline = sentAt + Math.min(timeout, callerWaitsUntil.orElse(sentAt + timeout) - sentAt);
    CompletableFuture<Reply> pending;
    try {
      pending = store.send(new Request(operation, claim, deadline, callerWaitsUntil.isPresent()));
    } catch (Throwable e) {
      pending = CompletableFuture.failedFuture(e);
    }
    pending.whenComplete((reply, failure) -> {
      try {
        if (failure != null) {
          warn(failure);
        }
        whenDone.accept(new Answer(sentAt, reply, failure));
      } catch (Throwable e) {
        Failures.log(LOG, "Could not act on an answer of the lock store", e);
      }
    });
  }

  /** When to repeat a failed request: first at once, since often only the socket is stale. */
  long retryTime(int failuresInARow) {
    return now() + RETRY_STEP * Math.min(RETRY_STEPS, failuresInARow - 1);
  }

  /** Whether any answer to a request of that time is long overdue, and its claim has lapsed. */
  boolean isLongAgo(long time) {
    return now() - time > termNanos() + 2 * timeout;
  }

  /** Whether a request of that time should have been answered, or have failed, by now. */
  boolean isPastTimeout(long sentAt) {
    return now() - sentAt > timeout;
  }

  long now() {
    return context.scheduler().now();
  }

  Scheduler.Timer at(long time, Runnable task) {
    return context.scheduler().at(time, task);
  }

  long termNanos() {
    return store.term().toNanos();
  }

  Guarantees guarantees() {
    return store.guarantees();
  }

  void repair() {
    store.repair();
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    store.close();
  }

  @Override
  public String toString() {
    return context.url().toString();
  }

  private void warn(Throwable failure) {
    long now = now();
    if (!closed && now - nextWarning >= 0) {
      nextWarning = now + WARNING_INTERVAL;
      LOG.warn("A request to {} failed: {}", this, Failures.describe(failure));
    }
  }
}
