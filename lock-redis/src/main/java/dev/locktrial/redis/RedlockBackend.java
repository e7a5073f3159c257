package dev.locktrial.redis;

import dev.locktrial.Kind;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Serves {@code redlock://}: a quorum of independent Redis servers. */
public final class RedlockBackend implements Backend {
  @Override
  public List<String> schemes() {
    return List.of("redlock");
  }

  @Override
  public Set<String> options() {
    return Access.optionsAnd("prefix", "sitOut");
  }

  /**
   * Any two quorums share a node, which keeps a writer apart from everyone. That cannot count: with
   * two permits, three quorums can each avoid the node that the other two share. Nor do the nodes
   * see one order of arrival.
   */
  @Override
  public Set<Kind> kinds() {
    return Set.of(Kind.MUTEX, Kind.MULTI_LOCK, Kind.READ_WRITE_LOCK);
  }

  @Override
  public Store open(StoreContext context) {
    return new RedlockStore(context);
  }

  @Override
  public List<Claimant> claimants(StoreContext context, Optional<String> name) throws IOException {
    return StoredLines.ofQuorum(
        RedlockNodes.in(context.url()), KeySpace.prefixIn(context.url()), name);
  }

  @Override
  public List<Finding> diagnose(StoreContext context) throws IOException {
    return new RedisDiagnosis(Protections.of(context), false)
        .ofQuorum(RedlockNodes.in(context.url()));
  }
}
