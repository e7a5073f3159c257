package dev.locktrial.trial.store.redis;

import dev.locktrial.support.Resources;
import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/** SET NX and a release script, with no renewal, token or queue, on each of two Redis clients. */
final class BareRedis {
  private static final String RELEASE = Resources.text(BareRedis.class, "bare-release.lua");
  private static final long TERM_MILLIS = 30_000;

  private BareRedis() {}

  /** A blocking connection for each thread. */
  static Client onJedis(BenchTarget target) {
    LockUrl url = target.url();
    Address server = server(url);
    Queue<Jedis> opened = new ConcurrentLinkedQueue<>();
    ThreadLocal<Jedis> connections =
        ThreadLocal.withInitial(() -> {
          Jedis jedis =
              new Jedis(
                  new HostAndPort(server.host(), server.port()),
                  DefaultJedisClientConfig.builder()
                      .user(url.text("user").orElse(null))
                      .password(url.text("password").orElse(null))
                      .database(RedisUrls.database(url))
                      .build());
          opened.add(jedis);
          return jedis;
        });
    String sha = connections.get().scriptLoad(RELEASE);
    return new Client(
        name -> {
          Jedis jedis = connections.get();
          String owner = Thread.currentThread().getName();
          while (jedis.set(name, owner, SetParams.setParams().nx().px(TERM_MILLIS)) == null) {
            Thread.sleep(1);
          }
          return () -> jedis.evalsha(sha, 1, name, owner);
        },
        () -> opened.forEach(Jedis::close));
  }

  /** One multiplexed connection. */
  static Client onLettuce(BenchTarget target) {
    LockUrl url = target.url();
    Address server = server(url);
    RedisURI.Builder uri =
        RedisURI.Builder.redis(server.host(), server.port()).withDatabase(RedisUrls.database(url));
    url.text("password")
        .ifPresent(
            password -> uri.withAuthentication(url.text("user").orElse("default"), password));
    RedisClient client = RedisClient.create(uri.build());
    RedisCommands<String, String> redis = client.connect().sync();
    String sha = redis.scriptLoad(RELEASE);
    return new Client(
        name -> {
          String owner = Thread.currentThread().getName();
          while (redis.set(name, owner, SetArgs.Builder.nx().px(TERM_MILLIS)) == null) {
            Thread.sleep(1);
          }
          return () -> redis.evalsha(sha, ScriptOutputType.INTEGER, new String[] {name}, owner);
        },
        client::shutdown);
  }

  private static Address server(LockUrl url) {
    if (RedisUrls.discoversServers(url) || RedisUrls.isTls(url)) {
      throw new UnsupportedOperationException("it runs only on one server without TLS");
    }
    return RedisUrls.addresses(url).getFirst();
  }
}
