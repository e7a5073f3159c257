package dev.locktrial.trial.store.redis;

import dev.locktrial.redis.redisson.RedissonBackend;
import dev.locktrial.redis.script.RedisBackend;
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
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.trial.subject.TrialLock;
import dev.locktrial.trial.subject.TrialLock.Held;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.Jedis;

/** One Redis server, a Sentinel group or a Cluster. */
public final class RedisPlugin implements StorePlugin, BenchStore {
  @Override
  public List<Subject> subjects() {
    return List.of(
        Subject.backend("redis", Servers.REDIS_SENTINEL),
        Subject.prefixedBackend("redisson", Servers.REDIS_SENTINEL, "redisson:"),
        Subject.library("stock-redisson", Servers.REDIS_SENTINEL, RedisPlugin::redisson)
            .inUsualRun(),
        setNx("setnx", SetNx.Variant.PLAIN),
        setNx("setnx-ttl", SetNx.Variant.TTL),
        setNx("setnx-owner", SetNx.Variant.OWNER),
        setNx("setnx-watchdog", SetNx.Variant.WATCHDOG),
        setNx("setnx-unique-key", SetNx.Variant.UNIQUE_KEY),
        Subject.tutorial("redisson-fixed-lease", Servers.REDIS_SENTINEL, RedissonFixedLease::new));
  }

  @Override
  public Map<Servers, Function<Deployment, Cluster>> clusters() {
    return Map.of(
        Servers.REDIS,
        deployment -> Clusters.redis(deployment.serverOptions()),
        Servers.REDIS_SENTINEL,
        deployment -> Clusters.redisSentinel(deployment.serverOptions()));
  }

  @Override
  public Map<String, String> settings(Deployment deployment) {
    return Map.of(
        "Redis persistence", deployment.redisPersistence() ? "appendfsync always" : "off");
  }

  @Override
  public Map<String, Class<?>> libraries() {
    return Map.of("Jedis", Jedis.class, "Redisson", Redisson.class);
  }

  @Override
  public String name() {
    return "redis";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("redis", "rediss", "redis-sentinel", "redis-cluster");
  }

  @Override
  public Cluster startForBenchmark() {
    return Clusters.redis();
  }

  @Override
  public List<OwnBackend> backends() {
    return List.of(
        new OwnBackend(
            "redis",
            new RedisBackend(),
            target -> target.service(target.url().toString()).option("prefix", target.prefix())),
        new OwnBackend(
            "redisson",
            new RedissonBackend(),
            target -> target.service("redisson:" + target.url())));
  }

  @Override
  public List<Contender> peers() {
    return List.of(
        Contender.peer("stock-redisson", new RedissonKinds()::usual).inKinds(TrialKind.values()),
        Contender.peer("stock-redisson-fair", RedisPlugin::fairRedisson),
        Contender.peer("stock-redisson-expirable", new RedissonKinds()::expirable)
            .inKinds(TrialKind.SEMAPHORE),
        Contender.peer("stock-spring-spin", SpringRedis::spinning),
        Contender.peer("stock-spring-pubsub", SpringRedis::subscribing),
        Contender.bare("bare-jedis", BareRedis::onJedis),
        Contender.bare("bare-lettuce", BareRedis::onLettuce));
  }

  @Override
  public List<Address> proxiable(LockUrl url) {
    return RedisUrls.discoversServers(url) || RedisUrls.isTls(url)
        ? List.of()
        : RedisUrls.addresses(url);
  }

  @Override
  public void check(LockUrl url) {
    RedisUrls.requireCommonOptions(url);
  }

  @Override
  public void cleanUp(BenchTarget target) {
    deleteKeys(RedisUrls.redisson(target.url()), target.prefix());
  }

  static void deleteKeys(Config server, String prefix) {
    RedissonClient client = Redisson.create(server);
    try {
      client.getKeys().deleteByPattern("*" + prefix + "*");
    } finally {
      client.shutdown();
    }
  }

  private static Client fairRedisson(BenchTarget target) {
    RedissonClient client = Redisson.create(RedisUrls.redisson(target.url()));
    return Client.ofLocks(client::getFairLock, client::shutdown);
  }

  private static Subject setNx(String name, SetNx.Variant variant) {
    return Subject.tutorial(
        name, Servers.REDIS_SENTINEL, (url, term) -> new SetNx(variant, url, term));
  }

  /** {@code RLock}, which its watchdog renews. */
  private static TrialLock redisson(String url, Duration term) {
    RedissonClient client =
        Redisson.create(
            RedisUrls.redisson(new LockUrl(url, Map.of())).setLockWatchdogTimeout(term.toMillis()));
    return new JavaLock<>(
        client::getLock, lock -> Held.asking(lock::isHeldByCurrentThread), client::shutdown);
  }
}
