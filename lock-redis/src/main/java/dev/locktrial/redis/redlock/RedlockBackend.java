package dev.locktrial.redis.redlock;

import dev.locktrial.Kind;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.redis.safety.RedisDiagnosis;
import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.script.KeySpace;
import dev.locktrial.redis.script.StoredQueues;
import dev.locktrial.redis.script.StoredQueues.Row;
import dev.locktrial.redis.topology.ConnectionOptions;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import redis.clients.jedis.exceptions.JedisException;

/** Serves {@code redlock://}: a quorum of independent Redis servers. */
public final class RedlockBackend implements Backend {
  @Override
  public List<String> schemes() {
    return List.of("redlock");
  }

  @Override
  public Set<String> options() {
    return ConnectionOptions.namesAnd("prefix", "sitOut");
  }

  /**
   * Any two quorums share a node, which is enough to keep a writer apart from everyone else. It is
   * not enough for a semaphore: with two permits, three quorums can overlap only in pairs, so that
   * no node sees all three. A fair mutex would need every node to see one order of arrival.
   */
  @Override
  public Set<Kind> kinds() {
    return Set.of(Kind.MUTEX, Kind.MULTI_LOCK, Kind.READ_WRITE_LOCK);
  }

  @Override
  public Store open(StoreContext context) {
    return new RedlockStore(context);
  }

  /** A claim holds if a majority of the nodes say so. Its token is the one that most have. */
  @Override
  public List<Claimant> claimants(StoreContext context, Optional<String> name) throws IOException {
    List<Topology.Single> nodes = RedlockNodes.in(context.url());
    String prefix = KeySpace.prefixIn(context.url());
    int quorum = RedlockNodes.quorum(nodes.size());
    Map<String, List<Row>> byClaim = new LinkedHashMap<>();
    int silent = 0;
    for (Topology node : nodes) {
      try {
        StoredQueues.rows(node, prefix, name)
            .forEach(row -> byClaim.computeIfAbsent(row.id(), _ -> new ArrayList<>()).add(row));
      } catch (IOException | JedisException e) {
        if (nodes.size() - ++silent < quorum) {
          throw new IOException("a majority of the nodes cannot be read", e);
        }
      }
    }
    List<Claimant> claimants = new ArrayList<>();
    for (List<Row> copies : byClaim.values()) {
      List<Long> votes = copies.stream().map(Row::sequence).filter(vote -> vote > 0).toList();
      // A silent node may have been part of the claim's majority.
      boolean holds = votes.size() + silent >= quorum;
      Comparator<Long> byFrequency =
          Comparator.comparingInt(vote -> Collections.frequency(votes, vote));
      claimants.add(copies.getFirst().claimant(holds ? Collections.max(votes, byFrequency) : 0));
    }
    return claimants;
  }

  @Override
  public List<Finding> diagnose(StoreContext context) throws IOException {
    return new RedisDiagnosis(SafetyOptions.of(context), false)
        .ofQuorum(RedlockNodes.in(context.url()));
  }
}
