package dev.locktrial.redis;

import dev.locktrial.Kind;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Serves one Redis server, a Sentinel group or a Cluster, with Locktrial's own script. */
public final class RedisBackend implements Backend {
  static final List<String> SCHEMES = List.of("redis", "rediss", "redis-sentinel", "redis-cluster");

  @Override
  public List<String> schemes() {
    return SCHEMES;
  }

  @Override
  public Set<String> options() {
    return Access.optionsAnd("sentinelUser", "sentinelPassword", "prefix", "sitOut", "replicas");
  }

  @Override
  public Set<Kind> kinds() {
    return EnumSet.allOf(Kind.class);
  }

  @Override
  public Store open(StoreContext context) {
    return RedisStore.open(context);
  }
}
