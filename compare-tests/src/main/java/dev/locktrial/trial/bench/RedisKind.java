package dev.locktrial.trial.bench;

import static org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType.PUB_SUB_LOCK;
import static org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType.SPIN_LOCK;

import dev.locktrial.inventory.peer.RedisPeers;
import dev.locktrial.redis.RedisBackend;
import dev.locktrial.redis.RedissonBackend;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;

/** One Redis server, a Sentinel group or a Cluster. */
final class RedisKind implements StoreKind {
  static final Set<String> OPTIONS = Set.of("user", "password", "tls");

  @Override
  public String name() {
    return "redis";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("redis", "rediss", "redis-sentinel", "redis-cluster");
  }

  @Override
  public String start(Closer closer) {
    return closer.add(Clusters.redis()).url();
  }

  @Override
  public List<Contender> contenders() {
    return Stream.of(
            Ours.everyInterface(
                "redis",
                new RedisBackend(),
                venue -> Ours.at(venue.url().toString(), venue).option("prefix", venue.prefix())),
            Ours.everyInterface(
                "redisson",
                new RedissonBackend(),
                venue -> Ours.at("redisson:" + venue.url(), venue)),
            Stream.of(
                Contender.peer("stock-redisson", new RedissonKinds()::usual)
                    .inKinds(TrialKind.values()),
                Contender.peer("stock-redisson-fair", RedisKind::fairRedisson),
                Contender.peer("stock-redisson-expirable", new RedissonKinds()::expirable)
                    .inKinds(TrialKind.SEMAPHORE),
                Contender.peer("stock-spring-spin", venue -> spring(venue, SPIN_LOCK)),
                Contender.peer("stock-spring-pubsub", venue -> spring(venue, PUB_SUB_LOCK)),
                Contender.bare("bare-jedis", BareRedis::onJedis),
                Contender.bare("bare-lettuce", BareRedis::onLettuce)))
        .flatMap(group -> group)
        .toList();
  }

  @Override
  public List<Address> proxiable(LockUrl url) {
    return RedisPeers.discoversServers(url) || RedisPeers.isTls(url)
        ? List.of()
        : RedisPeers.addresses(url);
  }

  @Override
  public void check(LockUrl url) {
    url.requireOptionsAmong(OPTIONS);
  }

  @Override
  public void cleanUp(Venue venue) {
    deleteKeys(RedisPeers.redisson(venue.url()), venue.prefix());
  }

  static void deleteKeys(Config server, String prefix) {
    RedissonClient client = Redisson.create(server);
    try {
      client.getKeys().deleteByPattern("*" + prefix + "*");
    } finally {
      client.shutdown();
    }
  }

  private static Client fairRedisson(Venue venue) {
    RedissonClient client = Redisson.create(RedisPeers.redisson(venue.url()));
    return Client.ofLocks(client::getFairLock, client::shutdown);
  }

  private static Client spring(Venue venue, RedisLockRegistry.RedisLockType type) {
    LettuceConnectionFactory connections = SpringRedis.connect(venue.url());
    RedisLockRegistry registry = new RedisLockRegistry(connections, venue.prefix());
    registry.setRedisLockType(type);
    return Client.ofLocks(
        registry::obtain,
        () -> {
          registry.destroy();
          connections.destroy();
        });
  }
}
