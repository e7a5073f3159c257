package dev.locktrial.redis.fence;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import dev.locktrial.fence.WriteNumbers;
import dev.locktrial.support.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import redis.clients.jedis.UnifiedJedis;

/**
 * Guards strings and hashes in Redis against stale lock holders. Thread-safe.
 *
 * <p>A read stamps the key, and a write is accepted only until the next read, and only if no later
 * write has overtaken it. Each is one round trip. The stamp lives in a second key of the same
 * Cluster slot, so the data keeps its form. A failure of Redis itself arrives as Jedis threw it,
 * and then a write may or may not have happened.
 */
public final class RedisFence {
  private static final String READ = Resources.text(RedisFence.class, "read.lua");
  private static final String WRITE = Resources.text(RedisFence.class, "write.lua");
  private static final String BEGIN_RESET = Resources.text(RedisFence.class, "begin-reset.lua");
  private static final String RESET = Resources.text(RedisFence.class, "reset.lua");
  private static final Long ACCEPTED = 1L;
  private static final int MOST_FIELDS = 1000;
  private static final int RESET_ATTEMPTS = 100;

  private final UnifiedJedis redis;

  /** The client stays the caller's to close. */
  public RedisFence(UnifiedJedis redis) {
    this.redis = Objects.requireNonNull(redis, "redis");
  }

  /**
   * Stamps a string and reads it. The value is empty if there is no such key.
   *
   * @throws FencedOutException if the key has been read with a larger token
   */
  public Reading<Optional<String>> read(String key, long token) {
    Reading<List<?>> found = stampAndRun("GET", key, token, List.of());
    return new Reading<>(
        found.value().stream().filter(String.class::isInstance).map(String.class::cast).findFirst(),
        found.stamp());
  }

  /**
   * Stamps a hash and reads all its fields. There are none if there is no such key.
   *
   * @throws FencedOutException if the key has been read with a larger token
   */
  public Reading<Map<String, String>> readHash(String key, long token) {
    Reading<List<?>> found = stampAndRun("HGETALL", key, token, List.of());
    List<?> pairs = (List<?>) found.value().get(0);
    Map<String, String> fields = new LinkedHashMap<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      fields.put((String) pairs.get(i), (String) pairs.get(i + 1));
    }
    return new Reading<>(Collections.unmodifiableMap(fields), found.stamp());
  }

  /**
   * Stamps a hash and reads those of the given fields that it has, from one to 1,000 of them.
   *
   * @throws FencedOutException if the key has been read with a larger token
   */
  public Reading<Map<String, String>> readHash(String key, long token, List<String> wanted) {
    if (wanted.isEmpty() || wanted.size() > MOST_FIELDS) {
      throw new IllegalArgumentException(
          "Name from 1 to " + MOST_FIELDS + " fields, not " + wanted.size());
    }
    Reading<List<?>> found = stampAndRun("HMGET", key, token, wanted);
    List<?> values = (List<?>) found.value().get(0);
    Map<String, String> fields = new LinkedHashMap<>();
    for (int i = 0; i < wanted.size(); i++) {
      if (values.get(i) instanceof String value) {
        fields.put(wanted.get(i), value);
      }
    }
    return new Reading<>(Collections.unmodifiableMap(fields), found.stamp());
  }

  /**
   * Sets a string, and keeps its expiry.
   *
   * @throws FencedOutException if the key no longer bears the stamp, or has had a later write
   */
  public void write(String key, Stamp stamp, String value) {
    runIfStamped("SET", key, stamp, List.of(value, "KEEPTTL"));
  }

  /**
   * Sets some fields of a hash, and keeps the others.
   *
   * @throws FencedOutException if the key no longer bears the stamp, or has had a later write
   */
  public void writeHash(String key, Stamp stamp, Map<String, String> fields) {
    runIfStamped("HSET", key, stamp, pairs(fields));
  }

  /**
   * Sets some fields of a hash whoever has stamped it, and in the same step does as {@link
   * #forget}.
   *
   * @throws FencedOutException if the key is in such constant use that every attempt is overtaken
   */
  public void resetHash(String key, Map<String, String> fields) {
    List<String> keys = List.of(key, StampKey.of(key));
    // In two steps, so that a request which arrives late cannot undo what has happened since.
    for (int attempt = 0; attempt < RESET_ATTEMPTS; attempt++) {
      List<String> arguments = pairs(fields);
      arguments.add(0, (String) redis.eval(BEGIN_RESET, keys, List.of()));
      if (ACCEPTED.equals(redis.eval(RESET, keys, arguments))) {
        return;
      }
    }
    throw FencedOutException.onReset(key);
  }

  /**
   * Deletes a key's stamp, which otherwise outlives the key. Earlier reads can no longer write, and
   * the next read may have any token.
   *
   * @throws FencedOutException if the key is in such constant use that every attempt is overtaken
   */
  public void forget(String key) {
    resetHash(key, Map.of());
  }

  /** The value is the rest of the script's reply: the command's result. */
  private Reading<List<?>> stampAndRun(
      String command, String key, long token, List<String> fields) {
    List<?> reply = (List<?>) run(READ, command, key, Stamp.fresh(token), fields);
    String detail = (String) reply.get(1);
    if (!ACCEPTED.equals(reply.get(0))) {
      throw FencedOutException.onRead(key, token, Long.parseLong(detail));
    }
    return new Reading<>(reply.subList(2, reply.size()), new Stamp(token, detail));
  }

  private void runIfStamped(String command, String key, Stamp stamp, List<String> pairs) {
    List<String> arguments = new ArrayList<>(List.of(Long.toString(WriteNumbers.next())));
    arguments.addAll(pairs);
    if (!ACCEPTED.equals(run(WRITE, command, key, stamp, arguments))) {
      throw FencedOutException.onWrite(key, stamp);
    }
  }

  private Object run(String script, String command, String key, Stamp stamp, List<String> rest) {
    List<String> arguments =
        new ArrayList<>(List.of(Long.toString(stamp.token()), stamp.nonce(), command));
    arguments.addAll(rest);
    return redis.eval(script, List.of(key, StampKey.of(key)), arguments);
  }

  private static List<String> pairs(Map<String, String> fields) {
    List<String> pairs = new ArrayList<>();
    fields.forEach((field, value) -> pairs.addAll(List.of(field, value)));
    return pairs;
  }
}
