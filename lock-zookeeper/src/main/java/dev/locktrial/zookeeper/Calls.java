package dev.locktrial.zookeeper;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * One session's asynchronous calls, as futures. The server carries them out in the order of
 * sending. Hold no monitor: once the session has ended, a call fails on the calling thread.
 */
final class Calls {
  private final ZooKeeper client;

  Calls(ZooKeeper client) {
    this.client = client;
  }

  /** Gives a result for each operation, even if one failed. It fails only if there are none. */
  CompletableFuture<List<OpResult>> multi(List<Op> operations) {
    CompletableFuture<List<OpResult>> done = new CompletableFuture<>();
    client.multi(
        operations,
        (code, path, _, results) ->
            settle(done, results == null ? code : Code.OK.intValue(), path, () -> results),
        null);
    return done;
  }

  /** Carries out all of the writes, or fails as the first that cannot be done. */
  CompletableFuture<Boolean> transact(List<Op> operations) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    client.multi(
        operations,
        (code, path, _, results) -> settle(done, code, operations.get(0).getPath(), () -> true),
        null);
    return done;
  }

  /** A round trip to the leader that writes nothing. */
  CompletableFuture<Boolean> sync() {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    client.sync("/", (code, path, _) -> settle(done, code, path, () -> true), null);
    return done;
  }

  /** A missing node has no children. */
  CompletableFuture<List<String>> children(String parent) {
    return children(parent, null);
  }

  CompletableFuture<List<String>> children(String parent, @Nullable Watcher watcher) {
    CompletableFuture<List<String>> done = new CompletableFuture<>();
    client.getChildren(
        parent, watcher, (code, path, _, names) -> settle(done, code, path, () -> names), null);
    return done.exceptionallyCompose(on(Code.NONODE, List.of()));
  }

  /** Reads a node. Unlike {@code exists}, it leaves no watch on one that is missing. */
  CompletableFuture<OpResult.GetDataResult> read(String node, @Nullable Watcher watcher) {
    CompletableFuture<OpResult.GetDataResult> done = new CompletableFuture<>();
    client.getData(
        node,
        watcher,
        (code, path, _, data, stat) ->
            settle(done, code, path, () -> new OpResult.GetDataResult(data, stat)),
        null);
    return done;
  }

  /** Reads a node that may be missing. A watcher hears of its creation too. */
  CompletableFuture<Optional<OpResult.GetDataResult>> find(String node, @Nullable Watcher watcher) {
    if (watcher != null) {
      client.exists(node, watcher, (code, path, _, stat) -> {}, null);
    }
    return read(node, null)
        .thenApply(Optional::of)
        .exceptionallyCompose(on(Code.NONODE, Optional.empty()));
  }

  /** The paths of this session's ephemeral nodes. */
  CompletableFuture<List<String>> ephemerals() {
    CompletableFuture<List<String>> done = new CompletableFuture<>();
    client.getEphemerals((code, _, paths) -> settle(done, code, null, () -> paths), null);
    return done;
  }

  CompletableFuture<List<ACL>> acl(String node) {
    CompletableFuture<List<ACL>> done = new CompletableFuture<>();
    client.getACL(
        node, new Stat(), (code, path, _, acl, stat) -> settle(done, code, path, () -> acl), null);
    return done;
  }

  /**
   * Removing one watcher would leave the server's watch in place, so all go. A failure needs no
   * retry: the server drops watches with the connection, and the client forgets them regardless.
   */
  void unwatch(String node) {
    client.removeAllWatches(node, Watcher.WatcherType.Data, true, (code, path, _) -> {}, null);
  }

  /** For {@code exceptionallyCompose}: turns one expected error into a value. */
  static <T> Function<Throwable, CompletableFuture<T>> on(Code expected, T value) {
    return failure ->
        code(failure) == expected
            ? CompletableFuture.completedFuture(value)
            : CompletableFuture.failedFuture(failure);
  }

  static Code code(Throwable failure) {
    return cause(failure) instanceof KeeperException keeper ? keeper.code() : Code.SYSTEMERROR;
  }

  /** The failure without the wrapper that a future put around it. */
  static Throwable cause(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && cause != null ? cause : failure;
  }

  static Exception failure(int code, @Nullable String path) {
    try {
      return KeeperException.create(Code.get(code), path);
    } catch (IllegalArgumentException e) {
      return new IllegalStateException("ZooKeeper answered with the unknown error " + code, e);
    }
  }

  private static <T> void settle(
      CompletableFuture<T> done, int code, @Nullable String path, Supplier<T> value) {
    if (code == Code.OK.intValue()) {
      done.complete(value.get());
    } else {
      done.completeExceptionally(failure(code, path));
    }
  }
}
