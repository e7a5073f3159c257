package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.locktrial.inspect.Claimant;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.Mode;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Reads who holds and who waits, from the nodes under the root. */
final class StoredQueues {
  private static final long PATIENCE_SECONDS = 30;

  private StoredQueues() {}

  static List<Claimant> of(Session session, Optional<String> name)
      throws ExecutionException, InterruptedException, TimeoutException {
    // The server that answers may be behind the leader.
    return session
        .calls
        .sync()
        .thenCompose(synced ->
            name.map(text -> completedFuture(Keys.ofEveryKind(text)))
                .orElseGet(() -> session.calls.children(session.root.path)))
        .thenCompose(keys ->
            flatten(
                keys.stream()
                    .filter(key -> !key.startsWith("@"))
                    .map(key -> queue(session, key))
                    .toList()))
        .get(PATIENCE_SECONDS, SECONDS);
  }

  private static CompletableFuture<List<Claimant>> queue(Session session, String key) {
    String parent = session.root.path + "/" + key;
    return session
        .calls
        .children(parent)
        .thenApply(LockQueue::inOrder)
        .thenCompose(nodes ->
            flatten(
                nodes.stream()
                    .map(node ->
                        session
                            .calls
                            .find(parent + "/" + node, null)
                            .thenApply(found ->
                                found.stream()
                                    .map(read -> claimant(key, nodes, node, read))
                                    .toList()))
                    .toList()));
  }

  private static Claimant claimant(
      String key, List<String> nodes, String node, OpResult.GetDataResult read) {
    Stat stat = read.getStat();
    Mode mode = LockQueue.modeOf(node);
    boolean holds = LockQueue.obstacle(nodes, node, mode).isEmpty();
    return Claimant.stored(
        key, mode, node, stat.getCtime(), holds ? stat.getCzxid() + offset(read.getData()) : 0);
  }

  /** The data of a claim's node: what to add to its zxid to get its sequence. */
  static byte[] data(long offset) {
    return Long.toString(offset).getBytes(UTF_8);
  }

  /** The nodes of Curator and of earlier releases have other data, or none. */
  private static long offset(byte @Nullable [] data) {
    String text = data == null ? "" : new String(data, UTF_8);
    return text.matches("-?\\d{1,18}") ? Long.parseLong(text) : 0;
  }

  private static CompletableFuture<List<Claimant>> flatten(
      List<CompletableFuture<List<Claimant>>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> parts.stream().flatMap(part -> part.join().stream()).toList());
  }
}
