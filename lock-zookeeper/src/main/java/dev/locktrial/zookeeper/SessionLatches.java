package dev.locktrial.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.StoreEvents;
import dev.locktrial.zookeeper.client.AsyncClient;
import dev.locktrial.zookeeper.layout.LatchNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;

/** One session's requests on latches. A waiter has no node: it only watches. Thread-safe. */
final class SessionLatches {
  private static final Reply BUSY = new Reply.Busy(Duration.ofSeconds(1));

  /** Spreads the latches, so that no listing passes the client's limit of 1 MB. */
  private static final int BUCKETS = 256;

  private final Session session;
  private final LatchSweeper sweeper;
  private final Map<String, Watch> watches = new ConcurrentHashMap<>();

  /** Equal for one claim, so that asking again adds no second watcher. */
  private record Watch(StoreEvents events, String claimId, String path) implements Watcher {
    @Override
    public void process(WatchedEvent event) {
      if (event.getType() != Event.EventType.None) {
        events.wake(claimId);
      }
    }
  }

  SessionLatches(Session session, Duration keep) {
    this.session = session;
    this.sweeper = new LatchSweeper(session, keep);
  }

  CompletableFuture<Reply> send(Request request) {
    Claim claim = request.claim();
    return switch (request.operation()) {
      case QUEUE -> read(claim, watch(claim)).thenApply(SessionLatches::admission);
      case TRY -> latest(claim).thenApply(SessionLatches::admission);
      case COUNT -> latest(claim);
      case ARRIVE -> arrive(claim);
      case RENEW -> completedFuture(Reply.Found.HELD);
      case RELEASE -> {
        unwatch(claim);
        yield completedFuture(Reply.Found.HELD);
      }
    };
  }

  private static Reply admission(Reply count) {
    if (count instanceof Reply.Remaining(int arrivals)) {
      return arrivals == 0 ? new Reply.Granted(1) : BUSY;
    }
    return count;
  }

  /** Syncs first, because a follower may not yet have an arrival that has been confirmed. */
  private CompletableFuture<Reply> latest(Claim claim) {
    unwatch(claim);
    return session.client.sync().thenCombine(read(claim, null), (_, count) -> count);
  }

  private CompletableFuture<Reply> read(Claim claim, @Nullable Watcher watcher) {
    Reply untouched = new Reply.Remaining(claim.mode().count());
    var latch =
        session.client.find(path(claim), watcher).thenApply(node -> node.map(LatchNode::of));
    return latch.thenApply(found -> found.map(it -> markIfOpen(claim, it)).orElse(untouched));
  }

  /** Whoever first sees a latch open marks it, since the last to arrive may have crashed. */
  private Reply markIfOpen(Claim claim, LatchNode latch) {
    if (latch.count() != claim.mode().count()) {
      return new Reply.Disagreed(latch.count());
    }
    if (latch.remaining() == 0 && !latch.marked()) {
      Op mark = Op.setData(path(claim), LatchNode.data(latch.count(), true), latch.version());
      session.client.transact(List.of(mark));
      sweeper.noteOpening(bucket(claim));
    }
    return new Reply.Remaining(latch.remaining());
  }

  /** The session's order makes each read see the writes that were sent before it. */
  private CompletableFuture<Reply> arrive(Claim claim) {
    String path = path(claim);
    return session
        .client
        .find(path, null)
        .thenCompose(found -> {
          if (found.isEmpty()) {
            return createWithArrival(claim);
          }
          LatchNode latch = LatchNode.of(found.get());
          if (latch.count() != claim.mode().count() || latch.remaining() == 0) {
            return completedFuture(markIfOpen(claim, latch));
          }
          return session
              .root
              .create(path + "/" + claim.id(), new byte[0])
              .thenCombine(read(claim, null), (_, count) -> count);
        });
  }

  private CompletableFuture<Reply> createWithArrival(Claim claim) {
    String path = path(claim);
    List<ACL> acl = session.root.acl();
    byte[] data = LatchNode.data(claim.mode().count(), false);
    Op latch = Op.create(path, data, acl, CreateMode.PERSISTENT);
    Op arrival = Op.create(path + "/" + claim.id(), new byte[0], acl, CreateMode.PERSISTENT);
    CompletableFuture<Boolean> created = session.client.transact(List.of(latch, arrival));
    return created
        .thenCombine(read(claim, null), (_, count) -> count)
        .exceptionallyCompose(failure ->
            switch (AsyncClient.code(failure)) {
              case NODEEXISTS -> arrive(claim);
              case NONODE ->
                  session.root.create(bucket(claim), new byte[0]).thenCompose(_ -> arrive(claim));
              default -> failedFuture(failure);
            });
  }

  private Watcher watch(Claim claim) {
    return watches.computeIfAbsent(claim.id(), id -> new Watch(session.events, id, path(claim)));
  }

  private void unwatch(Claim claim) {
    Watch watch = watches.remove(claim.id());
    if (watch != null) {
      session.client.unwatch(watch.path());
    }
  }

  private String path(Claim claim) {
    return bucket(claim) + "/" + claim.key();
  }

  private String bucket(Claim claim) {
    return session.root.path + "/@latches-" + Math.floorMod(claim.key().hashCode(), BUCKETS);
  }
}
