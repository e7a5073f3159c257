package dev.locktrial.zookeeper;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** Gives each request to the current session, and answers by the deadline whatever that does. */
final class ZooKeeperStore implements Store {
  private final Connection connection;
  private final Scheduler scheduler;

  ZooKeeperStore(Connection connection, StoreContext context) {
    this.connection = connection;
    this.scheduler = context.scheduler();
    refreshEvery(context.term().dividedBy(4));
  }

  private void refreshEvery(Duration interval) {
    scheduler.at(
        scheduler.now() + interval.toNanos(),
        () -> {
          refreshEvery(interval);
          connection.session().registration.refresh();
        });
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    CompletableFuture<Reply> work = connection.session().send(request);
    Scheduler.Timer timer =
        scheduler.at(
            request.deadline(),
            () ->
                answer.completeExceptionally(
                    new TimeoutException("no answer from a ZooKeeper quorum in time")));
    work.whenComplete(
        (reply, failure) -> {
          timer.cancel();
          if (failure == null) {
            answer.complete(reply);
          } else {
            answer.completeExceptionally(Calls.cause(failure));
          }
        });
    return answer;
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
    connection.close();
  }
}
