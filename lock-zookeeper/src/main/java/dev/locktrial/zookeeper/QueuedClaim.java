package dev.locktrial.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.zookeeper.layout.FormatNode;
import dev.locktrial.zookeeper.layout.QueueNodes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides one claim's requests from its lock's queue: grant, wait or join again. {@link #ask} and
 * {@link #release} run one at a time, though on different threads.
 */
final class QueuedClaim {
  /** A watch wakes the claim, so it need not ask again before the engine's own poll. */
  private static final Reply BUSY = new Reply.Busy(Duration.ofSeconds(1));

  private static final Reply DRAINING =
      new Reply.Withheld(
          "the lock's sequence numbers have run out, and start again once its queue is empty",
          Duration.ofMillis(100));
  private static final long RELEASE_RETRY = Duration.ofMillis(50).toNanos();

  final ClaimNode node;
  private final QueueWatch watch;
  private final Session session;
  private final Mode mode;
  private final @Nullable String sponsor;
  private final String parent;
  private volatile boolean admitted;

  /** When the engine last sent a request for this claim, by {@link System#nanoTime}. */
  volatile long askedAt = System.nanoTime();

  QueuedClaim(Session session, Claim claim) {
    this.session = session;
    this.mode = claim.mode();
    this.sponsor = claim.sponsor();
    this.parent = session.root.path + "/" + claim.key();
    this.node = new ClaimNode(session, parent, claim);
    this.watch = new QueueWatch(session, claim.id());
  }

  boolean isAdmitted() {
    return admitted;
  }

  /** Joins the queue if need be. A grant from here says only that the node was admitted. */
  CompletableFuture<Reply> ask(boolean keepPlace) {
    return node.resolveDoubt()
        .thenCompose(_ ->
            node.name() == null
                ? joinUnlessSittingOut(keepPlace)
                : listQueue().thenCompose(children -> decide(children, keepPlace)));
  }

  /** Deletes the node. It keeps trying while the session lives, since the node does too. */
  CompletableFuture<Reply> release() {
    CompletableFuture<Reply> done = new CompletableFuture<>();
    release(admitted, false, done);
    return done;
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
            session.runAfter(RELEASE_RETRY, () -> release(held, true, done));
          }
        });
  }

  private CompletableFuture<Reply> joinUnlessSittingOut(boolean keepPlace) {
    CompletableFuture<FormatNode> registered = session.registration.ensure();
    return registered.thenCompose(_ -> {
      Duration remaining = session.sitOutTimer.remaining();
      if (!remaining.isZero()) {
        return completedFuture(SitOut.reply("ZooKeeper", remaining));
      }
      ClaimNode writer = sponsor == null ? null : session.claims.admittedNode(sponsor);
      return node.create(registered, writer).thenCompose(children -> decide(children, keepPlace));
    });
  }

  private CompletableFuture<Reply> decide(List<String> children, boolean keepPlace) {
    String own = Objects.requireNonNull(node.name());
    if (!children.contains(own)) {
      // Someone has deleted the node, so the claim starts again from the back.
      watch.unwatch();
      node.forget();
      admitted = false;
      return ask(keepPlace);
    }
    if (node.sequence() == 0) {
      // The reply was lost or the root has changed, so the sequence is unknown. Only a new node is
      // sure to get one that is in order.
      return leave().thenCompose(_ -> ask(keepPlace));
    }
    if (QueueNodes.isNearOverflow(own)) {
      return leave().thenCompose(_ -> session.appender.reset(parent)).thenApply(_ -> DRAINING);
    }
    Optional<Integer> otherCount = QueueNodes.disagreement(children, mode);
    if (otherCount.isPresent() && !admitted) {
      return leave().thenApply(_ -> new Reply.Disagreed(otherCount.get()));
    }
    Optional<String> ahead = QueueNodes.blocker(children, own, mode);
    if (ahead.isEmpty()) {
      admitted = true;
      return completedFuture(new Reply.Granted(node.sequence()));
    }
    if (!keepPlace) {
      return leave().thenApply(_ -> BUSY);
    }
    if (mode.count() > 1) {
      // Any of a semaphore's holders may be the next to leave, so the whole queue is watched.
      return watch.watchesQueue()
          ? completedFuture(BUSY)
          : listQueue().thenCompose(latest -> decide(latest, true));
    }
    return watch
        .watch(parent + "/" + ahead.get())
        .thenCompose(present -> present ? completedFuture(BUSY) : ask(true));
  }

  private CompletableFuture<List<String>> listQueue() {
    return mode.count() == 1 ? session.client.children(parent, null) : watch.listAndWatch(parent);
  }

  /** Gives whether there was a node to delete. */
  private CompletableFuture<Boolean> leave() {
    watch.unwatch();
    admitted = false;
    return node.delete();
  }
}
