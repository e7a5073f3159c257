package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;

/**
 * One claim's node in its lock's queue. {@link #ask} and {@link #release} run one at a time, though
 * on different threads.
 */
final class Ticket implements Watcher {
  /** The watch gives the wake-up, so there is no better hint than the engine's own poll. */
  private static final Reply BUSY = new Reply.Busy(Duration.ofSeconds(1));

  private static final Reply DRAINING =
      new Reply.Withheld(
          "the lock's sequence numbers have run out, and start again once its queue is empty",
          Duration.ofMillis(100));
  private static final long RELEASE_RETRY = Duration.ofMillis(50).toNanos();

  private final Session session;
  private final String id;
  private final String parent;

  private volatile @Nullable String node;
  private volatile long czxid;
  private volatile boolean first;
  private volatile @Nullable String watched;

  /** A create or delete went unanswered, so the node may or may not exist. */
  private volatile boolean inDoubt;

  Ticket(Session session, Claim claim) {
    this.session = session;
    this.id = claim.id();
    this.parent = session.root.path + "/" + claim.key();
  }

  /** What its node adds to the record that ends the session: a length, the path, and a number. */
  int bytes() {
    return Integer.BYTES + path(prefix()).getBytes(UTF_8).length + 10;
  }

  boolean isFirst() {
    return first;
  }

  /** Whether the claim certainly has no node. */
  boolean isOut() {
    return node == null && !inDoubt;
  }

  /** Joins the queue if need be. A grant from here says only that the node was first. */
  CompletableFuture<Reply> ask(boolean keepPlace) {
    return resolveDoubt()
        .thenCompose(resolved -> node == null ? join() : session.calls.children(parent))
        .thenCompose(children -> decide(children, keepPlace));
  }

  /** Asks a quorum whether the node and its session still exist. */
  CompletableFuture<Reply> check() {
    String own = node;
    if (own == null) {
      return completedFuture(Reply.Found.NOT_HELD);
    }
    return session
        .writes
        .submit(Op.check(path(own), -1))
        .<Reply>thenApply(checked -> Reply.Found.HELD)
        .exceptionallyCompose(Calls.on(Code.NONODE, Reply.Found.NOT_HELD));
  }

  /** Removes the node. It would last as long as the session, and so do the attempts. */
  CompletableFuture<Reply> release() {
    CompletableFuture<Reply> done = new CompletableFuture<>();
    release(first, false, done);
    return done;
  }

  @Override
  public void process(WatchedEvent event) {
    if (event.getType() != Event.EventType.None && event.getPath().equals(watched)) {
      watched = null;
      session.events.wake(id);
    }
  }

  private void release(boolean held, boolean repeated, CompletableFuture<Reply> done) {
    leave()
        .whenComplete(
            (deleted, failure) -> {
              if (failure == null) {
                // A repeated attempt may find what an unanswered one removed.
                done.complete(Reply.Found.of(held && (deleted || repeated)));
              } else if (session.hasEnded()) {
                done.completeExceptionally(failure);
              } else {
                session.scheduler.at(
                    session.scheduler.now() + RELEASE_RETRY, () -> release(held, true, done));
              }
            });
  }

  private CompletableFuture<List<String>> join() {
    inDoubt = true;
    return session
        .parents
        .join(parent, prefix())
        .thenCompose(
            written -> {
              OpResult.CreateResult created = (OpResult.CreateResult) written.result();
              node = ZKPaths.getNodeFromPath(created.getPath());
              czxid = created.getStat() == null ? 0 : created.getStat().getCzxid();
              inDoubt = false;
              List<String> children = written.children();
              return children == null ? session.calls.children(parent) : completedFuture(children);
            });
  }

  private CompletableFuture<Reply> decide(List<String> children, boolean keepPlace) {
    String own = Objects.requireNonNull(node);
    if (!children.contains(own)) {
      // Someone has deleted the node, so the claim starts again from the back.
      forget();
      return ask(keepPlace);
    }
    if (LockQueue.isWornOut(own)) {
      return leave()
          .thenCompose(left -> session.parents.reset(parent))
          .thenApply(reset -> DRAINING);
    }
    Optional<String> ahead = LockQueue.predecessor(children, own);
    if (ahead.isEmpty()) {
      return grant(own);
    }
    if (!keepPlace) {
      return leave().thenApply(left -> BUSY);
    }
    return watch(path(ahead.get()))
        .thenCompose(present -> present ? completedFuture(BUSY) : ask(true));
  }

  private CompletableFuture<Reply> grant(String own) {
    first = true;
    if (czxid != 0) {
      return completedFuture(new Reply.Granted(czxid));
    }
    return session
        .calls
        .read(path(own), null)
        .thenApply(found -> new Reply.Granted(found.getStat().getCzxid()));
  }

  /** Gives whether the predecessor is still there. */
  private CompletableFuture<Boolean> watch(String predecessor) {
    if (predecessor.equals(watched)) {
      return completedFuture(true);
    }
    unwatch();
    watched = predecessor;
    return session
        .calls
        .read(predecessor, this)
        .handle((found, failure) -> Optional.ofNullable(failure))
        .thenCompose(
            failure -> {
              if (failure.isEmpty()) {
                return completedFuture(true);
              }
              watched = null;
              return Calls.on(Code.NONODE, false).apply(failure.get());
            });
  }

  private void unwatch() {
    String path = watched;
    if (path != null) {
      watched = null;
      session.calls.unwatch(path);
    }
  }

  /** Gives whether there was a node to delete. */
  private CompletableFuture<Boolean> leave() {
    unwatch();
    first = false;
    return resolveDoubt()
        .thenCompose(
            resolved -> {
              String own = node;
              if (own == null) {
                return completedFuture(false);
              }
              inDoubt = true;
              return session
                  .writes
                  .submit(Op.delete(path(own), -1))
                  .thenApply(deleted -> true)
                  .exceptionallyCompose(Calls.on(Code.NONODE, false));
            })
        .thenApply(
            deleted -> {
              forget();
              return deleted;
            });
  }

  /**
   * Looks for the node by its prefix. The unanswered write may still be on its way to this server,
   * so the read goes behind another write. The leader refuses one that reaches it later still,
   * because the session has moved.
   */
  private CompletableFuture<Boolean> resolveDoubt() {
    if (!inDoubt) {
      return completedFuture(true);
    }
    String prefix = prefix();
    return session
        .writes
        .submit(Op.check(session.root.path, -1))
        .thenApply(checked -> true)
        .exceptionallyCompose(Calls.on(Code.NONODE, false))
        .thenCompose(flushed -> session.calls.children(parent))
        .thenApply(
            children -> {
              node = children.stream().filter(n -> n.startsWith(prefix)).findAny().orElse(null);
              czxid = 0;
              inDoubt = false;
              return true;
            });
  }

  private void forget() {
    unwatch();
    node = null;
    czxid = 0;
    first = false;
    inDoubt = false;
  }

  /** The session's number keeps a claim from adopting its own node of an earlier session. */
  private String prefix() {
    return id + "-" + session.number + "-" + LockQueue.MARK;
  }

  private String path(String child) {
    return parent + "/" + child;
  }
}
