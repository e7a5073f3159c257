package dev.locktrial.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.zookeeper.layout.FormatNode;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.jspecify.annotations.Nullable;

/**
 * One session's claims. The engine moves on when a request's deadline passes, but ZooKeeper may
 * still carry it out, so each claim's steps wait here for the one before. Thread-safe.
 */
final class SessionClaims {
  private static final long STRAY_RECHECK = Duration.ofMillis(500).toNanos();

  /** A claim, and the end of the last step that was asked of it. */
  private record Entry(QueuedClaim claim, CompletableFuture<Boolean> idle) {}

  private final Session session;
  private final ConcurrentMap<String, Entry> entries = new ConcurrentHashMap<>();

  /**
   * Ending a session is one record that lists all of its nodes. Followers cannot read one that is
   * too long, and the whole ensemble then stops serving, so their total size is limited.
   */
  private final int maxBytes;

  private volatile long bytes;

  SessionClaims(Session session, int maxBytes) {
    this.maxBytes = maxBytes;
    this.session = session;
  }

  CompletableFuture<Reply> send(Request request) {
    long sentAt = session.scheduler.now();
    Entry entry = entries.get(request.claim().id());
    if (entry != null) {
      entry.claim.askedAt = System.nanoTime();
    }
    return switch (request.operation()) {
      case QUEUE -> ask(request, true, sentAt);
      case TRY -> ask(request, false, sentAt);
      case RENEW -> renew(request.claim(), sentAt);
      case RELEASE -> inTurn(request.claim(), QueuedClaim::release);
      case ARRIVE, COUNT -> throw new IllegalArgumentException("A latch has no queue");
    };
  }

  /** The node of the claim with that id, if it has been admitted. */
  @Nullable ClaimNode admittedNode(String claimId) {
    Entry entry = entries.get(claimId);
    return entry != null && entry.claim.isAdmitted() ? entry.claim.node : null;
  }

  /** Whether the engine has not asked about some claim for so many nanoseconds. */
  boolean hasOneUnusedFor(long nanos) {
    long now = System.nanoTime();
    return entries.values().stream().anyMatch(entry -> now - entry.claim.askedAt > nanos);
  }

  void loseAll(String reason) {
    entries.forEach((id, entry) -> {
      if (entry.claim.isAdmitted()) {
        session.events.lost(id, reason);
      }
    });
    entries.clear();
  }

  /**
   * A restore brings back nodes that this session had deleted. Each would hold its lock for as long
   * as the session lives.
   */
  void deleteStrayNodes() {
    session.client.ephemerals().thenAccept(this::deleteUnowned);
  }

  private void deleteUnowned(List<String> paths) {
    Set<String> strays = new HashSet<>(paths);
    strays.removeIf(path -> path.startsWith(session.root.path + FormatNode.NODE));
    entries.values().forEach(entry -> entry.claim.node.path().ifPresent(strays::remove));
    boolean undecided = false;
    for (String path : strays) {
      if (entries.values().stream().anyMatch(entry -> entry.claim.node.mayHavePath(path))) {
        undecided = true;
      } else {
        session.writes.submit(Op.delete(path, -1));
      }
    }
    if (undecided) {
      session.runAfter(STRAY_RECHECK, this::deleteStrayNodes);
    }
  }

  private CompletableFuture<Reply> ask(Request request, boolean keepPlace, long sentAt) {
    return inTurn(request.claim(), claim -> askInTime(claim, keepPlace, request.deadline()))
        .thenCompose(reply ->
            reply instanceof Reply.Granted && !session.heartbeat.covers(sentAt)
                ? confirm(request.claim(), reply, sentAt)
                : completedFuture(reply))
        // A claim that was admitted after loseAll would never hear that its node is about to go.
        .thenCompose(reply ->
            session.hasEnded()
                ? failedFuture(new KeeperException.SessionExpiredException())
                : completedFuture(reply));
  }

  private CompletableFuture<Reply> askInTime(QueuedClaim claim, boolean keepPlace, long deadline) {
    if (session.scheduler.now() - deadline > 0) {
      return failedFuture(new TimeoutException("too late to ask"));
    }
    if (claim.node.isAbsent() && bytes > maxBytes) {
      return completedFuture(
          new Reply.Withheld(
              ("the paths of this service's locks already take %d bytes, and a larger session could"
                      + " stop the ensemble when it ends (use another service, or raise both"
                      + " maxSessionBytes and the servers' jute.maxbuffer)")
                  .formatted(maxBytes),
              Duration.ofMillis(250)));
    }
    return claim.ask(keepPlace);
  }

  /** Confirms a grant with a write, since the server that was read may be out of date. */
  private CompletableFuture<Reply> confirm(Claim asked, Reply granted, long sentAt) {
    return renew(asked, sentAt)
        .thenCompose(found ->
            found == Reply.Found.HELD
                ? completedFuture(granted)
                : failedFuture(new KeeperException.NoNodeException()));
  }

  private CompletableFuture<Reply> renew(Claim asked, long sentAt) {
    Entry entry = entries.get(asked.id());
    if (entry == null || !entry.claim.isAdmitted()) {
      return completedFuture(Reply.Found.NOT_HELD);
    }
    return session.heartbeat.readyToCover(sentAt).thenCompose(_ -> entry.claim.node.check());
  }

  private CompletableFuture<Reply> inTurn(
      Claim asked, Function<QueuedClaim, CompletableFuture<Reply>> step) {
    CompletableFuture<Boolean> idle = new CompletableFuture<>();
    Entry before;
    Entry entry;
    synchronized (this) {
      before = entries.get(asked.id());
      entry = new Entry(before == null ? new QueuedClaim(session, asked) : before.claim, idle);
      entries.put(asked.id(), entry);
      bytes += before == null ? entry.claim.node.bytes() : 0;
    }
    return (before == null ? completedFuture(true) : before.idle)
        .thenCompose(_ -> step.apply(entry.claim))
        .whenComplete((_, _) -> {
          if (entry.claim.node.isAbsent()) {
            // If a later step is waiting, the entry stays, and that step removes it.
            synchronized (this) {
              bytes -= entries.remove(asked.id(), entry) ? entry.claim.node.bytes() : 0;
            }
          }
          idle.complete(true);
        });
  }
}
