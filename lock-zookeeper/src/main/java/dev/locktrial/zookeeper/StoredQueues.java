package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.locktrial.inspect.Claimant;
import dev.locktrial.spi.Keys;
import dev.locktrial.zookeeper.layout.QueueNodes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Reads who holds and who waits, from the nodes under the root. */
final class StoredQueues {
  private static final long TIMEOUT_SECONDS = 30;

  private StoredQueues() {}

  static List<Claimant> of(Session session, Optional<String> name)
      throws ExecutionException, InterruptedException, TimeoutException {
    // The server that answers may be behind the leader.
    return session
        .client
        .sync()
        .thenCompose(_ ->
            name.map(text -> completedFuture(Keys.ofEveryKind(text)))
                .orElseGet(() -> session.client.children(session.root.path, null)))
        .thenCompose(keys ->
            flatten(
                keys.stream()
                    .filter(key -> !key.startsWith("@"))
                    .map(key -> queue(session, key))
                    .toList()))
        .get(TIMEOUT_SECONDS, SECONDS);
  }

  private static CompletableFuture<List<Claimant>> queue(Session session, String key) {
    return session
        .client
        .children(session.root.path + "/" + key, null)
        .thenApply(QueueNodes::inOrder)
        .thenCompose(nodes -> {
          Set<String> holders = QueueNodes.admitted(nodes);
          return flatten(
              nodes.stream()
                  .map(node -> claimant(session, key, node, holders.contains(node)))
                  .toList());
        });
  }

  /** Empty if the node has gone since it was listed. */
  private static CompletableFuture<List<Claimant>> claimant(
      Session session, String key, String node, boolean holds) {
    return session
        .client
        .find(session.root.path + "/" + key + "/" + node, null)
        .thenApply(found -> {
          if (found.isEmpty()) {
            return List.of();
          }
          Stat stat = found.get().getStat();
          long sequence = holds ? stat.getCzxid() + offset(found.get().getData()) : 0;
          return List.of(
              Claimant.stored(key, QueueNodes.modeOf(node), node, stat.getCtime(), sequence));
        });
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
        .thenApply(_ -> parts.stream().flatMap(part -> part.join().stream()).toList());
  }
}
