package dev.locktrial.zookeeper;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.zookeeper.client.AsyncClient;
import dev.locktrial.zookeeper.client.Settings;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each request to the current session, and fails it if its deadline passes first. */
final class ZooKeeperStore implements Store {
  private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperStore.class);
  private static final long SHORTEST_STALL = Duration.ofSeconds(4).toNanos();

  /** A request whose deadline passed at that {@link System#nanoTime}. */
  private record Overdue(Session session, CompletableFuture<Reply> work, long since) {}

  private final Connection connection;
  private final Scheduler scheduler;
  private final AddressCheck addressCheck;
  private final RepeatingTask refresh;

  // Used only on the timer thread.
  private @Nullable Overdue oldestOverdue;
  private long replacedAt = System.nanoTime();

  ZooKeeperStore(Connection connection, Settings settings, StoreContext context) {
    this.connection = connection;
    this.scheduler = context.scheduler();
    addressCheck = new AddressCheck(connection, settings, context);
    refresh = new RepeatingTask(scheduler, () -> connection.session().registration.refresh());
    refresh.repeatEvery(context.term().toNanos() / 4);
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    addressCheck.startIfDue();
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    Session session = connection.session();
    CompletableFuture<Reply> work = session.send(request);
    Runnable timeOut =
        () -> {
          answer.completeExceptionally(
              new TimeoutException("no answer from a ZooKeeper quorum in time"));
          if (oldestOverdue == null
              || oldestOverdue.session != session
              || oldestOverdue.work.isDone()) {
            oldestOverdue = new Overdue(session, work, System.nanoTime());
          }
        };
    Scheduler.Timer timer = scheduler.at(request.deadline(), timeOut);
    work.whenComplete((reply, failure) -> {
      timer.cancel();
      if (failure == null) {
        answer.complete(reply);
      } else {
        answer.completeExceptionally(AsyncClient.cause(failure));
      }
    });
    return answer;
  }

  /**
   * Replaces a session that is stuck. An {@link Error} can end a thread of ZooKeeper's client, or
   * drop a reply or a release, while the session and its nodes live on. In a healthy session every
   * call ends within about one session timeout, and the engine asks about each claim several times
   * in that time.
   */
  @Override
  public void repair() {
    Session session = connection.session();
    session.heartbeat.resumeIfStalled();
    refresh.resumeIfStalled();

    long now = System.nanoTime();
    long stall = Math.max(SHORTEST_STALL, 2 * connection.sessionTimeout().toNanos());
    Overdue overdue = oldestOverdue;
    boolean stuck =
        session.heartbeat.silence() > stall
            || session.claims.hasOneUnusedFor(stall)
            || (overdue != null
                && overdue.session == session
                && !overdue.work.isDone()
                && now - overdue.since > stall);
    if (stuck && now - replacedAt > stall) {
      replacedAt = now;
      connection.replace(session, "its ZooKeeper session had stopped working");
      LOG.warn("A ZooKeeper session has stopped working, and is replaced");
    }
  }

  @Override
  public Duration term() {
    return Heartbeat.term(connection.sessionTimeout());
  }

  /** A quorum logs each write, nothing is evicted, and sessions expire on a monotonic clock. */
  @Override
  public Guarantees guarantees() {
    Session session = connection.session();
    // A restored ensemble looks like one that has only restarted, so nobody knows to sit out.
    Set<Hazard> exclusive = EnumSet.complementOf(EnumSet.of(Hazard.RESTORE));
    Set<Hazard> rising = EnumSet.allOf(Hazard.class);
    if (!session.sitOutTimer.rootHasRanges()) {
      rising.remove(Hazard.RESTORE);
    }
    if (session.sitOut.option().isZero()) {
      exclusive.remove(Hazard.REPLACEMENT);
      rising.remove(Hazard.REPLACEMENT);
    }
    return new Guarantees("zookeeper", exclusive, rising);
  }

  @Override
  public void close() {
    addressCheck.close();
    connection.close();
  }
}
