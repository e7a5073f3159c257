package dev.locktrial.zookeeper.client;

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
 * sending. Do not call it while holding a monitor: once the session has ended, a call fails at
 * once, and its callbacks run on the calling thread.
 */
public final class AsyncClient {
  private final ZooKeeper handle;

  public AsyncClient(ZooKeeper handle) {
    this.handle = handle;
  }

  /** Gives a result for each operation, even if one failed. It fails only if no results arrive. */
  public CompletableFuture<List<OpResult>> multi(List<Op> operations) {
    CompletableFuture<List<OpResult>> done = new CompletableFuture<>();
    handle.multi(
        operations,
        (code, path, _, results) ->
            complete(done, results == null ? code : Code.OK.intValue(), path, () -> results),
        null);
    return done;
  }

  /** Carries out all of the writes, or fails as the first that cannot be done. */
  public CompletableFuture<Boolean> transact(List<Op> operations) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    handle.multi(
        operations,
        (code, _, _, _) -> complete(done, code, operations.getFirst().getPath(), () -> true),
        null);
    return done;
  }

  /** Carries out one write, and gives false if it fails with the expected error. */
  public CompletableFuture<Boolean> writeUnless(Code expected, Op operation) {
    return transact(List.of(operation)).exceptionallyCompose(onError(expected, false));
  }

  /** A round trip to the leader that writes nothing. */
  public CompletableFuture<Boolean> sync() {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    handle.sync("/", (code, path, _) -> complete(done, code, path, () -> true), null);
    return done;
  }

  /** A missing node has no children. */
  public CompletableFuture<List<String>> children(String parent, @Nullable Watcher watcher) {
    CompletableFuture<List<String>> done = new CompletableFuture<>();
    handle.getChildren(
        parent, watcher, (code, path, _, names) -> complete(done, code, path, () -> names), null);
    return done.exceptionallyCompose(onError(Code.NONODE, List.of()));
  }

  /** Reads a node. Unlike {@code exists}, it leaves no watch on one that is missing. */
  public CompletableFuture<OpResult.GetDataResult> read(String node, @Nullable Watcher watcher) {
    CompletableFuture<OpResult.GetDataResult> done = new CompletableFuture<>();
    handle.getData(
        node,
        watcher,
        (code, path, _, data, stat) ->
            complete(done, code, path, () -> new OpResult.GetDataResult(data, stat)),
        null);
    return done;
  }

  /** Reads a node that may be missing. A watcher hears of its creation too. */
  public CompletableFuture<Optional<OpResult.GetDataResult>> find(
      String node, @Nullable Watcher watcher) {
    if (watcher != null) {
      handle.exists(node, watcher, (code, path, _, stat) -> {}, null);
    }
    return read(node, null)
        .thenApply(Optional::of)
        .exceptionallyCompose(onError(Code.NONODE, Optional.empty()));
  }

  /** The paths of this session's ephemeral nodes. */
  public CompletableFuture<List<String>> ephemerals() {
    CompletableFuture<List<String>> done = new CompletableFuture<>();
    handle.getEphemerals((code, _, paths) -> complete(done, code, null, () -> paths), null);
    return done;
  }

  public CompletableFuture<List<ACL>> acl(String node) {
    CompletableFuture<List<ACL>> done = new CompletableFuture<>();
    handle.getACL(
        node,
        new Stat(),
        (code, path, _, acl, stat) -> complete(done, code, path, () -> acl),
        null);
    return done;
  }

  /**
   * Removing one watcher would leave the server's watch in place, so all go. A failure needs no
   * retry: the server drops watches with the connection, and the client forgets them regardless.
   */
  public void unwatch(String node) {
    handle.removeAllWatches(node, Watcher.WatcherType.Data, true, (code, path, _) -> {}, null);
  }

  /** For {@code exceptionallyCompose}: turns one expected error into a value. */
  public static <T> Function<Throwable, CompletableFuture<T>> onError(Code expected, T value) {
    return failure ->
        code(failure) == expected
            ? CompletableFuture.completedFuture(value)
            : CompletableFuture.failedFuture(failure);
  }

  /** For {@code exceptionallyCompose}: takes another step if a node was missing. */
  public static <T> Function<Throwable, CompletableFuture<T>> ifMissing(
      Supplier<CompletableFuture<T>> step) {
    return failure ->
        code(failure) == Code.NONODE ? step.get() : CompletableFuture.failedFuture(failure);
  }

  public static Code code(Throwable failure) {
    return cause(failure) instanceof KeeperException keeper ? keeper.code() : Code.SYSTEMERROR;
  }

  /** The failure without the wrapper that a future put around it. */
  public static Throwable cause(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && cause != null ? cause : failure;
  }

  public static Exception failure(int code, @Nullable String path) {
    try {
      return KeeperException.create(Code.get(code), path);
    } catch (IllegalArgumentException e) {
      return new IllegalStateException("ZooKeeper answered with the unknown error " + code, e);
    }
  }

  private static <T> void complete(
      CompletableFuture<T> done, int code, @Nullable String path, Supplier<T> value) {
    if (code == Code.OK.intValue()) {
      done.complete(value.get());
    } else {
      done.completeExceptionally(failure(code, path));
    }
  }
}
