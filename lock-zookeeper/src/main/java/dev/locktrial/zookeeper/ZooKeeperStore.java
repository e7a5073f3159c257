package dev.locktrial.zookeeper;

import dev.locktrial.Guarantees;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** Gives each request to the current session, and answers by the deadline whatever that does. */
final class ZooKeeperStore implements Store {
  /** A quorum logs each write, nothing is evicted, and sessions expire on a monotonic clock. */
  private static final Guarantees GUARANTEES = Guarantees.except("zookeeper", Set.of());

  private final Connection connection;
  private final Scheduler scheduler;

  ZooKeeperStore(Connection connection, Scheduler scheduler) {
    this.connection = connection;
    this.scheduler = scheduler;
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

  @Override
  public Guarantees guarantees() {
    return GUARANTEES;
  }

  @Override
  public void close() {
    connection.close();
  }
}
