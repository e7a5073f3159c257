package dev.locktrial.redis;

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

  @Override
  public Store open(StoreContext context) {
    return new RedlockStore(context);
  }
}
