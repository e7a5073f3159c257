package dev.locktrial.zookeeper;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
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
final class Tickets {
  private static final long STRAY_RECHECK = Duration.ofMillis(500).toNanos();

  /** A ticket, and the end of the last step that was asked of it. */
  private record Line(Ticket ticket, CompletableFuture<Boolean> idle) {}

  private final Session session;
  private final ConcurrentMap<String, Line> lines = new ConcurrentHashMap<>();

  /**
   * Ending a session is one record that lists all of its nodes. Followers cannot read one that is
   * too long, and the whole ensemble then stops serving, so their total size is limited.
   */
  private final int maxBytes;

  private volatile long bytes;

  Tickets(Session session, int maxBytes) {
    this.maxBytes = maxBytes;
    this.session = session;
  }

  CompletableFuture<Reply> send(Request request) {
    long sentAt = session.scheduler.now();
    Line line = lines.get(request.claim().id());
    if (line != null) {
      line.ticket.askedAt = System.nanoTime();
    }
    return switch (request.operation()) {
      case QUEUE -> ask(request, true, sentAt);
      case TRY -> ask(request, false, sentAt);
      case RENEW -> renew(request.claim(), sentAt);
      case RELEASE -> inTurn(request.claim(), Ticket::release);
      case ARRIVE, COUNT -> throw new IllegalArgumentException("A latch has no tickets");
    };
  }

  /** The claim's ticket, if it has been admitted. */
  @Nullable Ticket holding(String claimId) {
    Line line = lines.get(claimId);
    return line != null && line.ticket.isAdmitted() ? line.ticket : null;
  }

  /**
   * Whether a claim may have a node that the engine has not asked about for so many nanoseconds.
   */
  boolean hasOneUnusedFor(long nanos) {
    long now = System.nanoTime();
    return lines.values().stream().anyMatch(line -> now - line.ticket.askedAt > nanos);
  }

  void loseAll(String reason) {
    lines.forEach((id, line) -> {
      if (line.ticket.isAdmitted()) {
        session.events.lost(id, reason);
      }
    });
    lines.clear();
  }

  /**
   * A restore brings back nodes that this session had deleted. Each would hold its lock for as long
   * as the session lives.
   */
  void deleteStrayNodes() {
    session.calls.ephemerals().thenAccept(this::deleteUnowned);
  }

  private void deleteUnowned(List<String> paths) {
    Set<String> strays = new HashSet<>(paths);
    strays.removeIf(path -> path.startsWith(session.root.path + Format.NODE));
    lines.values().forEach(line -> line.ticket.nodePath().ifPresent(strays::remove));
    boolean undecided = false;
    for (String path : strays) {
      if (lines.values().stream().anyMatch(line -> line.ticket.mayOwn(path))) {
        undecided = true;
      } else {
        session.writes.submit(Op.delete(path, -1));
      }
    }
    if (undecided) {
      session.scheduler.at(session.scheduler.now() + STRAY_RECHECK, this::deleteStrayNodes);
    }
  }

  private CompletableFuture<Reply> ask(Request request, boolean keepPlace, long sentAt) {
    return inTurn(request.claim(), ticket -> askInTime(ticket, keepPlace, request.deadline()))
        .thenCompose(reply ->
            reply instanceof Reply.Granted && !session.heartbeat.covers(sentAt)
                ? confirm(request.claim(), reply, sentAt)
                : CompletableFuture.completedFuture(reply))
        // A claim that was admitted after loseAll would never hear that its node is about to go.
        .thenCompose(reply ->
            session.hasEnded()
                ? CompletableFuture.failedFuture(new KeeperException.SessionExpiredException())
                : CompletableFuture.completedFuture(reply));
  }

  private CompletableFuture<Reply> askInTime(Ticket ticket, boolean keepPlace, long deadline) {
    if (session.scheduler.now() - deadline > 0) {
      return CompletableFuture.failedFuture(new TimeoutException("too late to ask"));
    }
    if (ticket.isOut() && bytes > maxBytes) {
      return CompletableFuture.completedFuture(
          new Reply.Withheld(
              ("the paths of this service's locks already take %d bytes, and a larger session could"
                      + " stop the ensemble when it ends (use another service, or raise both"
                      + " maxSessionBytes and the servers' jute.maxbuffer)")
                  .formatted(maxBytes),
              Duration.ofMillis(250)));
    }
    return ticket.ask(keepPlace);
  }

  /**
   * Being admitted was only read, perhaps from a server that has not heard of the session's end.
   */
  private CompletableFuture<Reply> confirm(Claim claim, Reply granted, long sentAt) {
    return renew(claim, sentAt)
        .thenCompose(found ->
            found == Reply.Found.HELD
                ? CompletableFuture.completedFuture(granted)
                : CompletableFuture.failedFuture(new KeeperException.NoNodeException()));
  }

  private CompletableFuture<Reply> renew(Claim claim, long sentAt) {
    Line line = lines.get(claim.id());
    if (line == null || !line.ticket.isAdmitted()) {
      return CompletableFuture.completedFuture(Reply.Found.NOT_HELD);
    }
    return session.heartbeat.readyToCover(sentAt).thenCompose(ready -> line.ticket.check());
  }

  private CompletableFuture<Reply> inTurn(
      Claim claim, Function<Ticket, CompletableFuture<Reply>> step) {
    CompletableFuture<Boolean> idle = new CompletableFuture<>();
    Line before;
    Line line;
    synchronized (this) {
      before = lines.get(claim.id());
      line = new Line(before == null ? new Ticket(session, claim) : before.ticket, idle);
      lines.put(claim.id(), line);
      bytes += before == null ? line.ticket.bytes() : 0;
    }
    return (before == null ? CompletableFuture.completedFuture(true) : before.idle)
        .thenCompose(turn -> step.apply(line.ticket))
        .whenComplete((reply, failure) -> {
          if (line.ticket.isOut()) {
            // It stays if a later step has lined up, which then has the same duty.
            synchronized (this) {
              bytes -= lines.remove(claim.id(), line) ? line.ticket.bytes() : 0;
            }
          }
          idle.complete(true);
        });
  }
}
