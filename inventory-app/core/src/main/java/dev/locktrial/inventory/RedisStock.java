package dev.locktrial.inventory;

import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import dev.locktrial.redis.fence.RedisFence;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import java.util.function.Supplier;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;

/** Stock in Redis: the hash {@code stock:<item>} has a field for each counter. */
public final class RedisStock implements Stock {
  private static final String PLAIN = "plain";
  private static final String FENCED = "fenced";
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  private final UnifiedJedis redis;
  private final RedisFence fence;

  /** Connects to {@code redis://user:password@host:port/database?timeout=10s} on first use. */
  public RedisStock(String url) {
    redis = RedisClients.connect(url, DEFAULT_TIMEOUT);
    fence = new RedisFence(redis);
  }

  @Override
  public void restock(String item, long quantity) {
    String count = Long.toString(quantity);
    run(() -> fence.forget(key(item)));
    run(() -> redis.hset(key(item), Map.of(PLAIN, count, FENCED, count)));
  }

  @Override
  public Counts remaining(String item) {
    return counts(item, call(() -> redis.hgetAll(key(item))));
  }

  @Override
  public Reading<Counts> read(String item, long token) {
    Reading<Map<String, String>> hash = call(() -> fence.readHash(key(item), token));
    return new Reading<>(counts(item, hash.value()), hash.stamp());
  }

  @Override
  public void write(String item, Stamp stamp, long fenced, OptionalLong plain) {
    Map<String, String> fields = new HashMap<>();
    fields.put(FENCED, Long.toString(fenced));
    plain.ifPresent(count -> fields.put(PLAIN, Long.toString(count)));
    run(() -> fence.writeHash(key(item), stamp, fields));
  }

  @Override
  public void writePlain(String item, long plain) {
    run(() -> redis.hset(key(item), PLAIN, Long.toString(plain)));
  }

  @Override
  public void close() {
    redis.close();
  }

  private static String key(String item) {
    return "stock:" + item;
  }

  private static Counts counts(String item, Map<String, String> fields) {
    String plain = fields.get(PLAIN);
    String fenced = fields.get(FENCED);
    if (plain == null || fenced == null) {
      throw new NoSuchElementException("There is no stock of " + item);
    }
    return new Counts(Long.parseLong(plain), Long.parseLong(fenced));
  }

  private static <T> T call(Supplier<T> command) {
    try {
      return command.get();
    } catch (JedisException e) {
      throw new StockException(e);
    }
  }

  private static void run(Runnable command) {
    try {
      command.run();
    } catch (JedisException e) {
      throw new StockException(e);
    }
  }
}
