package dev.locktrial.redis.redisson;

import dev.locktrial.Kind;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.redis.safety.RedisDiagnosis;
import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.script.RedisBackend;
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

/** Serves {@code redisson:} and a Redis URL. It loads even without Redisson, which is optional. */
public final class RedissonBackend implements Backend {
  @Override
  public String name() {
    return "redisson";
  }

  @Override
  public List<String> schemes() {
    return RedisBackend.SCHEMES.stream().map(scheme -> "redisson:" + scheme).toList();
  }

  @Override
  public Set<String> options() {
    return ConnectionOptions.namesAnd("sentinelUser", "sentinelPassword");
  }

  @Override
  public Set<Kind> kinds() {
    return EnumSet.allOf(Kind.class);
  }

  @Override
  public Store open(StoreContext context) {
    try {
      Class.forName("org.redisson.Redisson", false, getClass().getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "A redisson: URL needs the dependency org.redisson:redisson, version 4", e);
    }
    return RedissonStore.open(context);
  }

  @Override
  public List<Claimant> claimants(StoreContext context, Optional<String> name) throws IOException {
    return RedissonHolders.of(Topology.of(context.url()), name);
  }

  @Override
  public List<Finding> diagnose(StoreContext context) throws IOException {
    return new RedisDiagnosis(SafetyOptions.ofRedisson(context), true)
        .ofGroups(Topology.of(context.url()));
  }
}
