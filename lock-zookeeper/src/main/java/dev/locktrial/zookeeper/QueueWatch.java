package dev.locktrial.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.zookeeper.client.AsyncClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;

/** Wakes a waiting claim when the node ahead of it goes, or when a semaphore's queue changes. */
final class QueueWatch implements Watcher {
  private final Session session;
  private final String claimId;
  private volatile @Nullable String watched;
  private volatile boolean watchesQueue;

  QueueWatch(Session session, String claimId) {
    this.session = session;
    this.claimId = claimId;
  }

  @Override
  public void process(WatchedEvent event) {
    if (event.getType() == Event.EventType.NodeChildrenChanged) {
      watchesQueue = false;
      session.events.wake(claimId);
    } else if (event.getType() != Event.EventType.None && event.getPath().equals(watched)) {
      watched = null;
      session.events.wake(claimId);
    }
  }

  boolean watchesQueue() {
    return watchesQueue;
  }

  /** Lists the queue and watches it. The watch ends when the claim's own node is deleted. */
  CompletableFuture<List<String>> listAndWatch(String parent) {
    watchesQueue = true;
    return session
        .client
        .children(parent, this)
        .whenComplete((_, failure) -> {
          if (failure != null) {
            watchesQueue = false;
          }
        });
  }

  /** Watches the node ahead, and gives whether it is still there. */
  CompletableFuture<Boolean> watch(String predecessor) {
    if (predecessor.equals(watched)) {
      return completedFuture(true);
    }
    unwatch();
    watched = predecessor;
    return session
        .client
        .read(predecessor, this)
        .thenApply(_ -> true)
        .exceptionallyCompose(failure -> {
          watched = null;
          return AsyncClient.onError(Code.NONODE, false).apply(failure);
        });
  }

  void unwatch() {
    String path = watched;
    if (path != null) {
      watched = null;
      session.client.unwatch(path);
    }
  }
}
