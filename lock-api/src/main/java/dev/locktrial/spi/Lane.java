package dev.locktrial.spi;

import dev.locktrial.support.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shares one blocking connection. Requests that arrive while it is in use are sent together in the
 * next round trip, in order. A caller that finds it idle does the I/O on its own thread, and is
 * never delayed to fill a batch. A connection that fails, even with an {@link Error}, is dropped,
 * and the next request dials again. Thread-safe.
 *
 * @param <C> what the wire is asked to do: a {@link Request}, or a store's own form of one
 */
public final class Lane<C> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

  /** Keeps one script or statement short enough not to stall the server's other clients. */
  private static final int MAX_BATCH = 256;

  private static final Duration SHORTEST_DIAL = Duration.ofSeconds(1);
  private static final long REDIAL_PAUSE_MILLIS = 25;

  /** One connection. Only {@link #close} is called while another method runs. */
  public interface Wire<C> {
    /** Returns a reply for each request, in order, or throws within about the timeout. */
    List<Reply> exchange(List<C> batch, Duration timeout) throws Exception;

    /** Closes the connection at once, and makes a running exchange fail. Idempotent. */
    void close();
  }

  /** Opens connections. */
  public interface Dialer<C> {
    Wire<C> dial(Duration timeout) throws Exception;
  }

  private record Call<C>(C command, long deadline, CompletableFuture<Reply> reply) {}

  /** Who may use the wire. */
  private enum User {
    NOBODY,
    CALLER,
    WORKER
  }

  private final Dialer<C> dialer;
  private final Scheduler scheduler;
  private final Duration timeout;
  private final ExecutorService worker;
  private final Queue<Call<C>> queue = new ArrayDeque<>();
  private @Nullable Wire<C> wire;
  private User user = User.NOBODY;
  private boolean closed;
  private volatile @Nullable Throwable lastFailure;

  public Lane(StoreContext context, Dialer<C> dialer) {
    this.dialer = dialer;
    this.scheduler = context.scheduler();
    this.timeout = context.timeout();
    this.worker = context.threads().pool("lane", 1);
  }

  /** Dials now, so that a bad address or password shows at once. Call it before any request. */
  public void connect() throws Exception {
    dial(StoreContext.CONNECT_TIMEOUT);
  }

  /** Does the work of {@link Store#send}; the last two arguments are those of {@link Request}. */
  public CompletableFuture<Reply> send(C command, long deadline, boolean callerWaits) {
    Call<C> call = new Call<>(command, deadline, new CompletableFuture<>());
    Wire<C> idle;
    synchronized (this) {
      if (closed) {
        return CompletableFuture.failedFuture(closedFailure());
      }
      // Only the worker connects: that takes several round trips, and could keep a caller past its
      // deadline.
      idle = callerWaits && user == User.NOBODY && queue.isEmpty() ? wire : null;
      if (idle == null) {
        queue.add(call);
        startWorkerIfNeeded();
        return call.reply();
      }
      user = User.CALLER;
    }
    Runnable answer;
    try {
      long left = Math.max(1_000_000, deadline - scheduler.now());
      answer = exchange(idle, List.of(call), Duration.ofNanos(left));
    } finally {
      // The assignment comes first. After a stack overflow, any method call here could fail again.
      synchronized (this) {
        user = User.NOBODY;
        startWorkerIfNeeded();
      }
    }
    answer.run();
    return call.reply();
  }

  @Override
  public void close() {
    List<Call<C>> stranded;
    Wire<C> open;
    synchronized (this) {
      closed = true;
      stranded = List.copyOf(queue);
      queue.clear();
      open = wire;
      wire = null;
    }
    worker.shutdownNow();
    if (open != null) {
      open.close();
    }
    fail(stranded, closedFailure());
  }

  /** If no thread can be started, the lane stays free, and the next request tries again. */
  private synchronized void startWorkerIfNeeded() {
    if (user == User.NOBODY && !queue.isEmpty()) {
      worker.execute(this::drain);
      user = User.WORKER;
    }
  }

  /** Returns whether the worker has more to do, and else frees the lane. */
  private synchronized boolean workerGoesOn() {
    if (user == User.WORKER && queue.isEmpty()) {
      user = User.NOBODY;
    }
    return user == User.WORKER;
  }

  private void drain() {
    try {
      carryBatches();
    } catch (Throwable e) {
      // Even the call that logs a failure can need memory. The next request starts a worker again.
      synchronized (this) {
        user = user == User.WORKER ? User.NOBODY : user;
      }
      throw e;
    }
  }

  private void carryBatches() {
    while (workerGoesOn()) {
      try {
        List<Call<C>> batch = nextBatch();
        Runnable answer = batch.isEmpty() ? () -> {} : dialAndExchange(batch);
        // After a single call, free the lane before waking its caller, whose next request can then
        // skip this thread. After a batch, keep it, so that the callers' next requests form a batch
        // again.
        if (batch.size() <= 1) {
          workerGoesOn();
        }
        answer.run();
      } catch (Throwable e) {
        Failures.log(LOG, "Could not carry a batch of requests", e);
        pause();
      }
    }
  }

  private List<Call<C>> nextBatch() {
    List<Call<C>> batch = new ArrayList<>();
    List<Call<C>> expired = new ArrayList<>();
    long now = scheduler.now();
    synchronized (this) {
      while (batch.size() < MAX_BATCH && !queue.isEmpty()) {
        Call<C> call = queue.remove();
        (now - call.deadline() < 0 ? batch : expired).add(call);
      }
    }
    if (!expired.isEmpty()) {
      Throwable cause = lastFailure;
      fail(expired, cause != null ? cause : new TimeoutException("the connection is too slow"));
    }
    return batch;
  }

  private Runnable dialAndExchange(List<Call<C>> batch) {
    Wire<C> open;
    synchronized (this) {
      open = wire;
    }
    try {
      if (open == null) {
        open = dial(timeout.compareTo(SHORTEST_DIAL) < 0 ? SHORTEST_DIAL : timeout);
      }
    } catch (Throwable e) {
      lastFailure = e;
      pause();
      return () -> fail(batch, e);
    }
    return exchange(open, batch, timeout);
  }

  private Wire<C> dial(Duration patience) throws Exception {
    Wire<C> dialed = dialer.dial(patience);
    synchronized (this) {
      if (!closed) {
        wire = dialed;
        return dialed;
      }
    }
    dialed.close();
    throw closedFailure();
  }

  /** Does the I/O, and returns the step that tells the callers. */
  private Runnable exchange(Wire<C> open, List<Call<C>> batch, Duration patience) {
    try {
      List<C> commands = new ArrayList<>(batch.size());
      batch.forEach(call -> commands.add(call.command()));
      List<Reply> replies = open.exchange(commands, patience);
      lastFailure = null;
      return () -> {
        for (int i = 0; i < batch.size(); i++) {
          batch.get(i).reply().complete(replies.get(i));
        }
      };
    } catch (Throwable e) {
      lastFailure = e;
      synchronized (this) {
        wire = null;
      }
      open.close();
      return () -> fail(batch, e);
    }
  }

  private static void pause() {
    try {
      Thread.sleep(REDIAL_PAUSE_MILLIS);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private void fail(List<Call<C>> calls, Throwable failure) {
    calls.forEach(call -> call.reply().completeExceptionally(failure));
  }

  private static IOException closedFailure() {
    return new IOException("the connection is closed");
  }
}
