package dev.locktrial.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.zookeeper.client.AsyncClient;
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
final class QueueAppender {
  private static final byte[] NO_DATA = {};
  private static final int SEEN_BITS = 1 << 20;
  private static final int MAX_SEEN = SEEN_BITS / 16;

  private final AsyncClient client;
  private final WriteBatcher writes;
  private final RootNode root;
  private final Map<String, CompletableFuture<Boolean>> lastAppends = new ConcurrentHashMap<>();

  /** Hashes of parents that probably exist. A wrong guess costs one round trip. */
  private final BitSet seen = new BitSet();

  private int seenCount;

  QueueAppender(AsyncClient client, WriteBatcher writes, RootNode root) {
    this.client = client;
    this.writes = writes;
    this.root = root;
  }

  /**
   * Creates an ephemeral sequential node, and lists the queue that it joined. Appends to one queue
   * go one at a time. Two in one transaction would share a zxid, and so a token. And one that had
   * to be repeated would end up behind a later one.
   */
  CompletableFuture<WriteBatcher.Written> append(String parent, String prefix, byte[] data) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    CompletableFuture<Boolean> before = lastAppends.put(parent, done);
    return (before == null ? completedFuture(true) : before)
        .thenCompose(_ -> append(parent, prefix, data, false))
        .whenComplete((_, _) -> {
          lastAppends.remove(parent, done);
          done.complete(true);
        });
  }

  /** Removes a parent unless it has children, so that its numbers start again. */
  CompletableFuture<Boolean> reset(String parent) {
    return client
        .writeUnless(Code.NOTEMPTY, Op.delete(parent, -1))
        .exceptionallyCompose(AsyncClient.onError(Code.NONODE, false));
  }

  /**
   * It tries again if the parent was missing. That write goes alone, right behind the new parent,
   * because the server could remove the empty parent again while the write waited for a batch.
   */
  private CompletableFuture<WriteBatcher.Written> append(
      String parent, String prefix, byte[] data, boolean again) {
    // Not awaited: the session's order puts the parent first.
    CompletableFuture<?> made = again || isNew(parent) ? make(parent) : completedFuture(true);
    CreateOptions options =
        CreateOptions.newBuilder(root.acl(), CreateMode.EPHEMERAL_SEQUENTIAL).build();
    return writes
        .submit(Op.create(parent + "/" + prefix, data, options), parent, again)
        .exceptionallyCompose(
            AsyncClient.ifMissing(() -> made.thenCompose(_ -> append(parent, prefix, data, true))));
  }

  /** This is sent outside any batch, because it often fails and would then undo the whole batch. */
  private CompletableFuture<Boolean> make(String parent) {
    // The server never removes a container that has had no child. A crash after this step would
    // leave one behind, so it is given a child for a moment.
    String child = parent + "/@first";
    return client
        .transact(
            List.of(
                Op.create(parent, NO_DATA, root.acl(), CreateMode.CONTAINER),
                Op.create(child, NO_DATA, root.acl(), CreateMode.PERSISTENT),
                Op.delete(child, -1)))
        .exceptionallyCompose(AsyncClient.onError(Code.NODEEXISTS, false))
        .exceptionallyCompose(AsyncClient.ifMissing(() -> root.open().thenApply(_ -> false)));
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
