package dev.locktrial.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.zookeeper.client.AsyncClient;
import dev.locktrial.zookeeper.layout.FormatNode;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.jspecify.annotations.Nullable;

/**
 * What a session does on each connection before it joins a queue, since the servers may have been
 * replaced or restored while it was away. It begins a range of sequences, records its lease for
 * other services, and learns whether it must sit out. Thread-safe.
 */
final class Registration {
  private final Session session;
  private final String formatNode;

  /** The name of this session's child of the format node: its lease in ms, a dash, and its id. */
  private final String leaseNode;

  private final AtomicReference<@Nullable CompletableFuture<FormatNode>> current =
      new AtomicReference<>();
  private volatile long latestOffset;

  Registration(Session session, Duration lease, String serviceId) {
    this.session = session;
    this.formatNode = session.root.path + FormatNode.NODE;
    this.leaseNode = lease.toMillis() + "-" + serviceId + "-" + session.number;
  }

  /** Registers, unless that is done or under way. */
  CompletableFuture<FormatNode> ensure() {
    CompletableFuture<FormatNode> found = current.get();
    if (found != null && !found.isCompletedExceptionally()) {
      return found;
    }
    CompletableFuture<FormatNode> next = new CompletableFuture<>();
    if (!current.compareAndSet(found, next)) {
      return ensure();
    }
    register()
        .whenComplete((format, failure) -> {
          if (failure == null) {
            next.complete(format);
          } else {
            next.completeExceptionally(failure);
          }
        });
    return next;
  }

  /** Registers again on a new connection. A session that only inspects never registers. */
  void reconnected() {
    if (current.getAndSet(null) != null) {
      ensure();
    }
  }

  /** Takes note of other services' leases, and registers again if the root has been deleted. */
  void refresh() {
    CompletableFuture<FormatNode> registered = ensure();
    if (registered.isDone()) {
      readLeases()
          .thenAccept(nodes -> {
            if (!nodes.contains(leaseNode)) {
              current.compareAndSet(registered, null);
              ensure();
            } else {
              session.sitOutTimer.noteRootUnchanged();
            }
          });
    }
  }

  /** The path of the node that records this session's lease, which no other ensemble has. */
  String leasePath() {
    return formatNode + "/" + leaseNode;
  }

  /** The offset that the next node will have, unless another service begins a range first. */
  long latestOffset() {
    return latestOffset;
  }

  /**
   * The sequence of a claim's new node. If it is empty, the claim must join again.
   *
   * @param registered what {@link #ensure} gave before the node was created
   * @param read the format node, as it was just after
   */
  @SuppressWarnings("ReferenceEquality") // Each registration is known by its own future.
  OptionalLong sequence(
      CompletableFuture<FormatNode> registered, long czxid, OpResult.@Nullable GetDataResult read) {
    FormatNode format = read == null ? null : new FormatNode(session.root.path, read);
    if (format == null || !format.isSameNodeAs(registered.join()) || format.endsBefore(czxid)) {
      current.compareAndSet(registered, null);
      return OptionalLong.empty();
    }
    latestOffset = format.offset();
    return current.get() == registered ? format.sequence(czxid) : OptionalLong.empty();
  }

  private CompletableFuture<FormatNode> register() {
    RootNode root = session.root;
    return root.format()
        .exceptionallyCompose(AsyncClient.ifMissing(root::open))
        .thenCompose(before -> {
          // These share a round trip, and the session's order puts the reads last.
          CompletableFuture<?> rest =
              CompletableFuture.allOf(beginRange(before), recordLease(), readLeases());
          return root.format().thenCombine(rest, (after, _) -> after);
        })
        .thenApply(format -> {
          latestOffset = format.offset();
          session.sitOutTimer.note(format, Heartbeat.term(session.negotiatedTimeout()));
          return format;
        });
  }

  /** If another service has just begun one, that is as good. */
  private CompletableFuture<Boolean> beginRange(FormatNode format) {
    Op write = Op.setData(formatNode, format.nextRange(), format.version());
    return format.hasRanges()
        ? session.client.writeUnless(Code.BADVERSION, write)
        : completedFuture(false);
  }

  private CompletableFuture<Boolean> recordLease() {
    Op create = Op.create(leasePath(), new byte[0], session.root.acl(), CreateMode.EPHEMERAL);
    return session.client.writeUnless(Code.NODEEXISTS, create);
  }

  private CompletableFuture<List<String>> readLeases() {
    return session.client.children(formatNode, null).thenApply(this::noteLongestLease);
  }

  private List<String> noteLongestLease(List<String> nodes) {
    LongStream leases = nodes.stream().mapToLong(node -> Long.parseLong(node.split("-", 2)[0]));
    session.sitOut.noteLongestLease(Duration.ofMillis(leases.max().orElse(0)));
    return nodes;
  }
}
