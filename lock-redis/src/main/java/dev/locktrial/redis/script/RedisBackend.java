package dev.locktrial.redis.script;

import dev.locktrial.Kind;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.redis.safety.RedisDiagnosis;
import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.topology.ConnectionOptions;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Serves one Redis server, a Sentinel group or a Cluster, with Locktrial's own script. */
public final class RedisBackend implements Backend {
  public static final List<String> SCHEMES =
      List.of("redis", "rediss", "redis-sentinel", "redis-cluster");

  @Override
  public List<String> schemes() {
    return SCHEMES;
  }

  @Override
  public Set<String> options() {
    return ConnectionOptions.namesAnd(
        "sentinelUser", "sentinelPassword", "prefix", "sitOut", "replicas");
  }

  @Override
  public Set<Kind> kinds() {
    return EnumSet.allOf(Kind.class);
  }

  @Override
  public Store open(StoreContext context) {
    return RedisStore.open(context);
  }

  @Override
  public List<Claimant> claimants(StoreContext context, Optional<String> name) throws IOException {
    return StoredQueues.of(Topology.of(context.url()), KeySpace.prefixIn(context.url()), name);
  }

  @Override
  public List<Finding> diagnose(StoreContext context) throws IOException {
    return new RedisDiagnosis(SafetyOptions.of(context), false)
        .ofGroups(Topology.of(context.url()));
  }
}
