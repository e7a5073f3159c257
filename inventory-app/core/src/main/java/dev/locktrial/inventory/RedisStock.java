package dev.locktrial.inventory;

import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import dev.locktrial.redis.fence.RedisFence;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;

/** Stock in Redis: the hash {@code stock:<item>} has a field for each counter and each order. */
final class RedisStock implements Stock {
  private static final String PLAIN = "plain";
  private static final String FENCED = "fenced";
  private static final String ORDER = "order:";
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  private final UnifiedJedis redis;
  private final RedisFence fence;

  /** Connects to {@code redis://user:password@host:port/database?timeout=10s} on first use. */
  RedisStock(String url) {
    redis = RedisClients.connect(url, DEFAULT_TIMEOUT);
    fence = new RedisFence(redis);
  }

  @Override
  public void restock(String item, long quantity) {
    String count = Long.toString(quantity);
    run(() -> fence.resetHash(key(item), Map.of(PLAIN, count, FENCED, count)));
  }

  @Override
  public void introduce(String item) {
    List.of(PLAIN, FENCED).forEach(counter -> run(() -> redis.hsetnx(key(item), counter, "0")));
  }

  @Override
  public StockSnapshot read(Order order) {
    List<String> names = fieldsOf(order);
    List<String> values = call(() -> redis.hmget(key(order.item()), names.toArray(String[]::new)));
    return snapshot(order, name -> values.get(names.indexOf(name)));
  }

  @Override
  public Reading<StockSnapshot> read(Order order, long token) {
    Reading<Map<String, String>> hash =
        call(() -> fence.readHash(key(order.item()), token, fieldsOf(order)));
    return new Reading<>(snapshot(order, hash.value()::get), hash.stamp());
  }

  @Override
  public void write(Order order, Stamp stamp, long fenced, OptionalLong plain) {
    Map<String, String> fields = new HashMap<>();
    fields.put(FENCED, Long.toString(fenced));
    plain.ifPresent(count -> fields.putAll(sale(order, count)));
    run(() -> fence.writeHash(key(order.item()), stamp, fields));
  }

  @Override
  public void writePlain(Order order, long plain) {
    run(() -> redis.hset(key(order.item()), sale(order, plain)));
  }

  @Override
  public void close() {
    redis.close();
  }

  private static String key(String item) {
    return "stock:" + item;
  }

  private static List<String> fieldsOf(Order order) {
    return order
        .key()
        .map(key -> List.of(PLAIN, FENCED, ORDER + key))
        .orElse(List.of(PLAIN, FENCED));
  }

  private static Map<String, String> sale(Order order, long plain) {
    String count = Long.toString(plain);
    return order
        .key()
        .map(key -> Map.of(PLAIN, count, ORDER + key, Long.toString(plain + 1)))
        .orElse(Map.of(PLAIN, count));
  }

  private static StockSnapshot snapshot(Order order, Function<String, @Nullable String> field) {
    String plain = field.apply(PLAIN);
    String fenced = field.apply(FENCED);
    if (plain == null || fenced == null) {
      throw new NoSuchElementException("There is no stock of " + order.item());
    }
    return new StockSnapshot(
        new Counts(Long.parseLong(plain), Long.parseLong(fenced)),
        order.key().map(key -> field.apply(ORDER + key)).stream()
            .mapToLong(Long::parseLong)
            .findAny());
  }

  private static <T> T call(Supplier<T> command) {
    try {
      return command.get();
    } catch (JedisException e) {
      throw new StockException(e);
    }
  }

  private static void run(Runnable command) {
    call(() -> {
      command.run();
      return true;
    });
  }
}
