package dev.locktrial.trial.store.redis;

import dev.locktrial.redis.redlock.RedlockBackend;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.contender.BenchStore;
import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.contender.Contender;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.JavaLock;
import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.StorePlugin;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialLock;
import dev.locktrial.trial.subject.TrialLock.Held;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import org.redisson.Redisson;
import org.redisson.RedissonRedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;

/** Independent Redis servers. */
public final class RedlockPlugin implements StorePlugin, BenchStore {
  private static final Duration NODE_RETRY = Duration.ofMillis(20);

  @Override
  public List<Subject> subjects() {
    return List.of(
        Subject.backend("redlock", Servers.REDLOCK),
        Subject.library("stock-redlock", Servers.REDLOCK, RedlockPlugin::openForTrial));
  }

  @Override
  public Map<Servers, Function<Deployment, Cluster>> clusters() {
    return Map.of(
        Servers.REDLOCK,
        deployment -> Clusters.redlock(deployment.redlockNodes(), deployment.serverOptions()));
  }

  @Override
  public Map<String, String> settings(Deployment deployment) {
    Map<String, String> settings = new LinkedHashMap<>(new RedisPlugin().settings(deployment));
    settings.put("RedLock nodes", Integer.toString(deployment.redlockNodes()));
    return settings;
  }

  @Override
  public String name() {
    return "redlock";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("redlock");
  }

  @Override
  public Cluster startForBenchmark() {
    return Clusters.redlock(5);
  }

  @Override
  public List<OwnBackend> backends() {
    return List.of(
        new OwnBackend(
            "redlock",
            new RedlockBackend(),
            target -> target.service(target.url().toString()).option("prefix", target.prefix())));
  }

  @Override
  public List<Contender> peers() {
    return List.of(
        Contender.peer(
            "stock-redlock",
            target -> {
              JavaLock<Lock> redLock = redLock(RedisUrls.redissonPerServer(target.url()));
              return Client.ofLocks(redLock.locks(), redLock::close);
            }));
  }

  @Override
  public List<Address> proxiable(LockUrl url) {
    return RedisUrls.isTls(url) ? List.of() : RedisUrls.addresses(url);
  }

  @Override
  public void check(LockUrl url) {
    RedisUrls.requireCommonOptions(url);
  }

  @Override
  public void cleanUp(BenchTarget target) {
    RedisUrls.redissonPerServer(target.url())
        .forEach(server -> RedisPlugin.deleteKeys(server, target.prefix()));
  }

  private static TrialLock openForTrial(String url, Duration term) {
    List<Config> servers = RedisUrls.redissonPerServer(new LockUrl(url, Map.of()));
    for (Config server : servers) {
      server.setLockWatchdogTimeout(term.toMillis());
      // Nodes are asked in turn, so a dead one must fail well within the wait, as RedLock requires.
      server.useSingleServer().setRetryDelay(new ConstantDelay(NODE_RETRY));
    }
    return redLock(servers);
  }

  /** {@code RedissonRedLock}, which cannot tell its holder whether a quorum still has the lock. */
  @SuppressWarnings("deprecation") // It is still the RedLock that Java users run.
  private static JavaLock<Lock> redLock(List<Config> servers) {
    List<RedissonClient> nodes = servers.stream().map(Redisson::create).toList();
    return new JavaLock<>(
        name ->
            new RedissonRedLock(
                nodes.stream().map(node -> node.getLock(name)).toArray(RLock[]::new)),
        _ -> Held.SILENT,
        () -> nodes.forEach(RedissonClient::shutdown));
  }
}
