package dev.locktrial.trial.bench;

import dev.locktrial.inventory.peer.RedisPeers;
import dev.locktrial.redis.RedlockBackend;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.RedissonRedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;

/** Independent Redis servers. */
final class RedlockKind implements StoreKind {
  @Override
  public String name() {
    return "redlock";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("redlock");
  }

  @Override
  public String start(Closer closer) {
    return closer.add(Clusters.redlock(5)).url();
  }

  @Override
  public List<Contender> contenders() {
    return Stream.concat(
            Ours.everyInterface(
                "redlock",
                new RedlockBackend(),
                venue -> Ours.at(venue.url().toString(), venue).option("prefix", venue.prefix())),
            Stream.of(Contender.peer("stock-redlock", RedlockKind::redisson)))
        .toList();
  }

  @Override
  public List<Address> proxiable(LockUrl url) {
    return RedisPeers.isTls(url) ? List.of() : RedisPeers.addresses(url);
  }

  @Override
  public void check(LockUrl url) {
    url.requireOptionsAmong(RedisKind.OPTIONS);
  }

  @Override
  public void cleanUp(Venue venue) {
    RedisPeers.redissonPerServer(venue.url())
        .forEach(server -> RedisKind.deleteKeys(server, venue.prefix()));
  }

  @SuppressWarnings("deprecation") // It is still the RedLock that Java users run.
  private static Client redisson(Venue venue) {
    List<RedissonClient> nodes =
        RedisPeers.redissonPerServer(venue.url()).stream().map(Redisson::create).toList();
    return Client.ofLocks(
        name ->
            new RedissonRedLock(
                nodes.stream().map(node -> node.getLock(name)).toArray(RLock[]::new)),
        () -> nodes.forEach(RedissonClient::shutdown));
  }
}
