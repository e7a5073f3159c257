package dev.locktrial.redis.fence;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.url.Address;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisDataException;

@Tag("servers")
class RedisFenceTest {
  private static Cluster server;
  private static UnifiedJedis redis;

  private final RedisFence fence = new RedisFence(redis);
  private final String key = UUID.randomUUID().toString();

  @BeforeAll
  static void start() {
    server = Clusters.redis();
    redis = RedisClient.create(address(server));
  }

  @AfterAll
  static void stop() {
    redis.close();
    server.close();
  }

  @Test
  void theLastReaderWritesAndTheDataKeepsItsFormAndExpiry() {
    redis.set(key, "20");
    redis.expire(key, 1000);
    Reading<Optional<String>> reading = fence.read(key, 7);

    fence.write(key, reading.stamp(), "19");

    assertThat(reading.value()).contains("20");
    assertThat(redis.get(key)).isEqualTo("19");
    assertThat(redis.ttl(key)).isPositive();
  }

  @Test
  void namedFieldsAreReadAloneAndAResetVoidsThatRead() {
    redis.hset(key, Map.of("count", "2", "other", "x"));
    Reading<Map<String, String>> reading = fence.readHash(key, 9, List.of("missing", "count"));
    fence.resetHash(key, Map.of("count", "5"));

    assertThat(reading.value()).isEqualTo(Map.of("count", "2"));
    assertThatThrownBy(() -> fence.writeHash(key, reading.stamp(), Map.of("count", "1")))
        .isInstanceOf(FencedOutException.class);
    assertThat(fence.readHash(key, 1).value()).isEqualTo(Map.of("count", "5", "other", "x"));
  }

  @Test
  void aMissingKeyReadsAsEmpty() {
    assertThat(fence.read(key, 1).value()).isEmpty();
    assertThat(fence.readHash(key, 1).value()).isEmpty();
  }

  @Test
  void aStaleWriteIsRefusedOnceTheSuccessorHasOnlyRead() {
    Stamp stale = fence.read(key, 1).stamp();
    fence.read(key, 2);

    assertThatThrownBy(() -> fence.write(key, stale, "stale"))
        .isInstanceOf(FencedOutException.class);
    assertThat(redis.exists(key)).isFalse();
  }

  @Test
  void onlyOneOfTwoReadersWithTheSameTokenWrites() {
    Stamp earlier = fence.read(key, 5).stamp();
    Stamp later = fence.read(key, 5).stamp();

    fence.write(key, later, "later");

    assertThatThrownBy(() -> fence.write(key, earlier, "earlier"))
        .isInstanceOf(FencedOutException.class);
    assertThat(redis.get(key)).isEqualTo("later");
  }

  @Test
  void aStampThatAnEarlierVersionStoredIsHonoured() {
    Stamp mine = fence.read(key, 5).stamp();
    fence.write(key, mine, "9");
    redis.hset(StampKey.of(key), Map.of("token", "6", "nonce", "earlier:2", "reads", "2"));

    assertThatThrownBy(() -> fence.write(key, mine, "0")).isInstanceOf(FencedOutException.class);
    assertThatThrownBy(() -> fence.read(key, 5)).isInstanceOf(FencedOutException.class);
    fence.write(key, new Stamp(6, "earlier:2"), "8");
    assertThat(redis.get(key)).isEqualTo("8");
  }

  @Test
  void aLowerTokenCannotReadHoweverLargeOrLongTheTokensAre() {
    for (long token : new long[] {10, (1L << 53) + 1, Long.MAX_VALUE}) {
      Stamp current = fence.read(key, token).stamp();

      assertThatThrownBy(() -> fence.read(key, token - 1))
          .isInstanceOf(FencedOutException.class)
          .hasMessageContaining("later token " + token);
      fence.write(key, current, "written by " + token);
      assertThat(redis.get(key)).isEqualTo("written by " + token);
    }
  }

  @Test
  void aHashWriteOfAnySizeKeepsTheOtherFields() {
    redis.hset(key, "kept", "yes");
    Map<String, String> many =
        IntStream.range(0, 10_000).boxed().collect(toMap(i -> "field" + i, i -> "value" + i));

    fence.writeHash(key, fence.readHash(key, 1).stamp(), many);

    assertThat(fence.readHash(key, 2).value())
        .hasSize(10_001)
        .containsEntry("kept", "yes")
        .containsEntry("field9999", "value9999");
  }

  @Test
  void aReadOfTheWrongTypeLeavesTheStampAlone() {
    redis.set(key, "text");
    Stamp stamp = fence.read(key, 1).stamp();

    assertThatThrownBy(() -> fence.readHash(key, 2)).isInstanceOf(JedisDataException.class);

    fence.write(key, stamp, "new");
    assertThat(redis.get(key)).isEqualTo("new");
  }

  @Test
  void forgettingVoidsEarlierReadsAndAdmitsAnyToken() {
    Stamp stamp = fence.read(key, 100).stamp();

    fence.forget(key);

    assertThat(redis.exists(StampKey.of(key))).isFalse();
    assertThatThrownBy(() -> fence.write(key, stamp, "x")).isInstanceOf(FencedOutException.class);
    assertThat(fence.read(key, 1).stamp().token()).isEqualTo(1);
  }

  @Test
  void aTokenMustBePositive() {
    assertThatIllegalArgumentException().isThrownBy(() -> fence.read(key, 0));
  }

  @Test
  void keysWithAnyBracesAreFencedApartOnCluster() {
    List<String> keys = List.of("a", "{a}", "x{a}y", "a}b", "a{}b", "{", "}{", "", "ключ");
    try (Cluster cluster = Clusters.redisCluster();
        UnifiedJedis client = RedisClusterClient.create(Set.of(address(cluster)))) {
      RedisFence sharded = new RedisFence(client);
      Map<String, Stamp> stamps =
          keys.stream().collect(toMap(each -> each, each -> sharded.read(each, 3).stamp()));

      for (String each : keys) {
        sharded.write(each, stamps.get(each), "of " + each);
        assertThat(client.get(each)).isEqualTo("of " + each);
        assertThatThrownBy(() -> sharded.read(each, 2)).isInstanceOf(FencedOutException.class);
      }
    }
  }

  private static HostAndPort address(Cluster cluster) {
    Address address = cluster.primary().address();
    return new HostAndPort(address.host(), address.port());
  }
}
