package dev.locktrial.zookeeper;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.CreateOptions;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;

/**
 * Adds a node to a lock's queue, whether or not the queue's parent exists. Parents are containers,
 * which the server removes at any moment when they are empty. Thread-safe.
 */
final class Parents {
  private static final byte[] NO_DATA = {};
  private static final int SEEN_BITS = 1 << 20;
  private static final int MAX_SEEN = SEEN_BITS / 16;

  private final Calls calls;
  private final Writes writes;
  private final Root root;
  private final Map<String, CompletableFuture<Boolean>> lastJoins = new ConcurrentHashMap<>();

  /** Hashes of parents that probably exist. A wrong guess costs one round trip. */
  private final BitSet seen = new BitSet();

  private int seenCount;

  Parents(Calls calls, Writes writes, Root root) {
    this.calls = calls;
    this.writes = writes;
    this.root = root;
  }

  /**
   * Creates an ephemeral sequential node, and lists the queue that it joined. Joins to one queue go
   * one at a time: two in one transaction would share a zxid and so a token, and a repeated one
   * would lose its place.
   */
  CompletableFuture<Writes.Written> join(String parent, String prefix, byte[] data) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    CompletableFuture<Boolean> before = lastJoins.put(parent, done);
    return (before == null ? CompletableFuture.completedFuture(true) : before)
        .thenCompose(turn -> join(parent, prefix, data, isNew(parent)))
        .whenComplete((written, failure) -> {
          lastJoins.remove(parent, done);
          done.complete(true);
        });
  }

  /** Removes a parent unless it has children, so that its numbers start again. */
  CompletableFuture<Boolean> reset(String parent) {
    return calls
        .transact(List.of(Op.delete(parent, -1)))
        .exceptionallyCompose(Calls.on(Code.NOTEMPTY, false))
        .exceptionallyCompose(Calls.on(Code.NONODE, false));
  }

  /** It tries again only if the parent was missing, which after the first time needs a removal. */
  private CompletableFuture<Writes.Written> join(
      String parent, String prefix, byte[] data, boolean makeParent) {
    // Not awaited: the session's order puts the parent first.
    CompletableFuture<?> made = makeParent ? make(parent) : CompletableFuture.completedFuture(true);
    CreateOptions options =
        CreateOptions.newBuilder(root.acl(), CreateMode.EPHEMERAL_SEQUENTIAL).build();
    return writes
        .submit(Op.create(parent + "/" + prefix, data, options), parent)
        .exceptionallyCompose(failure ->
            Calls.code(failure) == Code.NONODE
                ? made.thenCompose(_ -> join(parent, prefix, data, true))
                : CompletableFuture.failedFuture(failure));
  }

  /** Goes alone, since it often fails and would undo a batch. */
  private CompletableFuture<Boolean> make(String parent) {
    // The server never removes a container that has had no child, as a crash here would leave it.
    String child = parent + "/@first";
    return calls
        .transact(
            List.of(
                Op.create(parent, NO_DATA, root.acl(), CreateMode.CONTAINER),
                Op.create(child, NO_DATA, root.acl(), CreateMode.PERSISTENT),
                Op.delete(child, -1)))
        .exceptionallyCompose(Calls.on(Code.NODEEXISTS, false))
        .exceptionallyCompose(failure ->
            Calls.code(failure) == Code.NONODE
                ? root.open().thenApply(opened -> false)
                : CompletableFuture.failedFuture(failure));
  }

  private synchronized boolean isNew(String parent) {
    int bit = parent.hashCode() & (SEEN_BITS - 1);
    if (seen.get(bit)) {
      return false;
    }
    if (++seenCount > MAX_SEEN) {
      seen.clear();
      seenCount = 1;
    }
    seen.set(bit);
    return true;
  }
}
