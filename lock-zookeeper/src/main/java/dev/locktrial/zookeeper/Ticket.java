package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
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
  private final Mode mode;
  private final @Nullable String sponsor;
  private final String parent;

  private volatile @Nullable String node;

  /** What a grant of the node will carry, or zero if that is not known. */
  private volatile long sequence;

  private volatile boolean admitted;
  private volatile @Nullable String watched;
  private volatile boolean watchesQueue;

  /** A create or delete went unanswered, so the node may or may not exist. */
  private volatile boolean inDoubt;

  /** When the engine last sent a request for this claim, by {@link System#nanoTime}. */
  volatile long askedAt = System.nanoTime();

  Ticket(Session session, Claim claim) {
    this.session = session;
    this.id = claim.id();
    this.mode = claim.mode();
    this.sponsor = claim.sponsor();
    this.parent = session.root.path + "/" + claim.key();
  }

  /** What its node adds to the record that ends the session: a length, the path, and a number. */
  int bytes() {
    return Integer.BYTES + path(prefix()).getBytes(UTF_8).length + 10;
  }

  boolean isAdmitted() {
    return admitted;
  }

  /** Whether the claim certainly has no node. */
  boolean isOut() {
    return node == null && !inDoubt;
  }

  /** The path of the node that this claim knows to be its own. */
  Optional<String> nodePath() {
    return Optional.ofNullable(node).map(this::path);
  }

  /** Whether the path is, or may turn out to be, that of this claim's node. */
  boolean mayOwn(String path) {
    return (inDoubt && path.startsWith(path(prefix()))) || nodePath().equals(Optional.of(path));
  }

  /** Joins the queue if need be. A grant from here says only that the node was admitted. */
  CompletableFuture<Reply> ask(boolean keepPlace) {
    return resolveDoubt()
        .thenCompose(resolved ->
            node == null
                ? joinUnlessSittingOut(keepPlace)
                : listQueue().thenCompose(children -> decide(children, keepPlace)));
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
    release(admitted, false, done);
    return done;
  }

  @Override
  public void process(WatchedEvent event) {
    if (event.getType() == Event.EventType.NodeChildrenChanged) {
      watchesQueue = false;
      session.events.wake(id);
    } else if (event.getType() != Event.EventType.None && event.getPath().equals(watched)) {
      watched = null;
      session.events.wake(id);
    }
  }

  private void release(boolean held, boolean repeated, CompletableFuture<Reply> done) {
    leave()
        .whenComplete((deleted, failure) -> {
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

  private CompletableFuture<Reply> joinUnlessSittingOut(boolean keepPlace) {
    CompletableFuture<Format> registered = session.registration.ensure();
    return registered.thenCompose(format -> {
      Duration remaining = session.sitOutTimer.remaining();
      return remaining.isZero()
          ? join(registered).thenCompose(children -> decide(children, keepPlace))
          : completedFuture(SitOut.reply("ZooKeeper", remaining));
    });
  }

  private CompletableFuture<List<String>> join(CompletableFuture<Format> registered) {
    inDoubt = true;
    Ticket writer = sponsor == null ? null : session.tickets.holding(sponsor);
    String beside = writer == null ? null : writer.node;
    if (writer == null || beside == null) {
      return joinAtBack(registered);
    }
    return joinBeside(beside, writer.sequence)
        .exceptionallyCompose(failure ->
            Calls.code(failure) == Code.NONODE
                ? joinAtBack(registered)
                : CompletableFuture.failedFuture(failure));
  }

  /** With the writer's own number, it is ahead of all that wait. */
  private CompletableFuture<List<String>> joinBeside(String writer, long writersSequence) {
    String own = prefix() + LockQueue.digits(writer);
    byte[] data = StoredQueues.data(session.registration.latestOffset());
    return session
        .calls
        .transact(
            List.of(
                Op.check(path(writer), -1),
                Op.create(path(own), data, session.root.acl(), CreateMode.EPHEMERAL)))
        .thenApply(created -> {
          node = own;
          sequence = writersSequence;
          inDoubt = false;
          return List.of(own);
        });
  }

  private CompletableFuture<List<String>> joinAtBack(CompletableFuture<Format> registered) {
    long offset = session.registration.latestOffset();
    return session
        .parents
        .join(parent, prefix(), StoredQueues.data(offset))
        .thenCompose(written -> {
          OpResult.CreateResult created = (OpResult.CreateResult) written.result();
          node = ZKPaths.getNodeFromPath(created.getPath());
          inDoubt = false;
          return czxid(created)
              .thenCompose(czxid -> {
                sequence =
                    session.registration.sequence(registered, czxid, written.format()).orElse(0);
                if (sequence != 0 && sequence != czxid + offset) {
                  // Not awaited, since only an inspector reads the node's data.
                  session.writes.submit(
                      Op.setData(created.getPath(), StoredQueues.data(sequence - czxid), -1));
                }
                List<String> children = written.children();
                return children == null
                    ? session.calls.children(parent)
                    : completedFuture(children);
              });
        });
  }

  /** Older servers give no stat for a node that a transaction created. */
  private CompletableFuture<Long> czxid(OpResult.CreateResult created) {
    return created.getStat() == null
        ? session.calls.read(created.getPath(), null).thenApply(found -> found.getStat().getCzxid())
        : completedFuture(created.getStat().getCzxid());
  }

  private CompletableFuture<Reply> decide(List<String> children, boolean keepPlace) {
    String own = Objects.requireNonNull(node);
    if (!children.contains(own)) {
      // Someone has deleted the node, so the claim starts again from the back.
      forget();
      return ask(keepPlace);
    }
    if (sequence == 0) {
      // The reply was lost or the root has changed, so only a new node gets a sequence in order.
      return leave().thenCompose(left -> ask(keepPlace));
    }
    if (LockQueue.isWornOut(own)) {
      return leave()
          .thenCompose(left -> session.parents.reset(parent))
          .thenApply(reset -> DRAINING);
    }
    Optional<Integer> otherCount = LockQueue.disagreement(children, mode);
    if (otherCount.isPresent() && !admitted) {
      return leave().thenApply(left -> new Reply.Disagreed(otherCount.get()));
    }
    Optional<String> ahead = LockQueue.obstacle(children, own, mode);
    if (ahead.isEmpty()) {
      admitted = true;
      return completedFuture(new Reply.Granted(sequence));
    }
    if (!keepPlace) {
      return leave().thenApply(left -> BUSY);
    }
    if (mode.count() > 1) {
      return watchQueue();
    }
    return watch(path(ahead.get()))
        .thenCompose(present -> present ? completedFuture(BUSY) : ask(true));
  }

  /** Any of a semaphore's holders may be the next to leave. This node's end removes the watch. */
  private CompletableFuture<Reply> watchQueue() {
    if (watchesQueue) {
      return completedFuture(BUSY);
    }
    return listQueue().thenCompose(children -> decide(children, true));
  }

  private CompletableFuture<List<String>> listQueue() {
    if (mode.count() == 1) {
      return session.calls.children(parent);
    }
    watchesQueue = true;
    return session
        .calls
        .children(parent, this)
        .whenComplete((children, failure) -> {
          if (failure != null) {
            watchesQueue = false;
          }
        });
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
        .thenCompose(failure -> {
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
    admitted = false;
    return resolveDoubt()
        .thenCompose(resolved -> {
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
        .thenApply(deleted -> {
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
        .thenApply(children -> {
          node = children.stream().filter(n -> n.startsWith(prefix)).findAny().orElse(null);
          sequence = 0;
          inDoubt = false;
          return true;
        });
  }

  private void forget() {
    unwatch();
    node = null;
    sequence = 0;
    admitted = false;
    inDoubt = false;
  }

  /** The session's number keeps a claim from adopting its own node of an earlier session. */
  private String prefix() {
    return id + "-" + session.number + "-" + LockQueue.ending(mode);
  }

  private String path(String child) {
    return parent + "/" + child;
  }
}
