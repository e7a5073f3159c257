package dev.locktrial.redis;

import dev.locktrial.Kind;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.util.List;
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
}
