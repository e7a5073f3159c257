package dev.locktrial.redis.fence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.fence.Stamp;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.executors.CommandExecutor;

/** The network can hold a request up, and a client library can send it twice. */
@Tag("servers")
class LateRequestTest {
  private static Cluster server;
  private static UnifiedJedis redis;

  private final RedisFence fence = new RedisFence(redis);
  private final String key = UUID.randomUUID().toString();
  private final List<CommandObject<?>> copies = new ArrayList<>();

  @BeforeAll
  static void start() {
    server = Clusters.redis();
    redis = RedisClient.create(URI.create(server.url()));
  }

  @AfterAll
  static void stop() {
    redis.close();
    server.close();
  }

  @Test
  void aLateWriteDoesNotUndoALaterOneOfTheSameHolder() {
    Stamp stamp = fence.read(key, 5).stamp();
    copying().write(key, stamp, "9");
    fence.write(key, stamp, "9");
    new RedisFence(redis).write(key, new Stamp(stamp.token(), stamp.nonce()), "8");

    deliverCopies();

    assertThat(redis.get(key)).isEqualTo("8");
  }

  @Test
  void aLateWriteOfAHashDoesNotUndoALaterOne() {
    Stamp stamp = fence.readHash(key, 5).stamp();
    copying().writeHash(key, stamp, Map.of("count", "9"));
    fence.writeHash(key, stamp, Map.of("count", "8"));

    deliverCopies();

    assertThat(redis.hget(key, "count")).isEqualTo("8");
  }

  @Test
  void everyCallSucceedsThoughTheLibrarySendsItTwice() {
    RedisFence resending = fenceThatFirst(redis::executeCommand);

    resending.resetHash(key, Map.of("count", "10"));
    Stamp stamp = resending.readHash(key, 5).stamp();
    resending.writeHash(key, stamp, Map.of("count", "9"));
    resending.writeHash(key, stamp, Map.of("count", "8"));
    resending.forget(key);

    assertThat(fence.readHash(key, 1).value()).isEqualTo(Map.of("count", "8"));
  }

  @Test
  void aLateReadRevivesNoWrite() {
    Stamp stamp = copying().read(key, 5).stamp();
    copying().write(key, stamp, "9");
    fence.write(key, stamp, "8");

    deliverCopies();

    assertThat(redis.get(key)).isEqualTo("8");
  }

  @Test
  void aLateReadRevivesNoWriteAfterAReset() {
    Stamp stamp = copying().readHash(key, 5).stamp();
    copying().writeHash(key, stamp, Map.of("count", "9"));
    fence.resetHash(key, Map.of("count", "100"));

    deliverCopies();

    assertThat(redis.hget(key, "count")).isEqualTo("100");
  }

  @Test
  void aLateResetDoesNotUndoALaterWrite() {
    copying().resetHash(key, Map.of("count", "10"));
    fence.writeHash(key, fence.readHash(key, 5).stamp(), Map.of("count", "9"));

    deliverCopies();

    assertThat(redis.hget(key, "count")).isEqualTo("9");
  }

  @Test
  void aLateResetDoesNotUndoALaterReset() {
    copying().resetHash(key, Map.of("count", "10"));
    fence.resetHash(key, Map.of("count", "20"));

    deliverCopies();

    assertThat(redis.hget(key, "count")).isEqualTo("20");
  }

  @Test
  void aLateForgetAdmitsNoLowerToken() {
    copying().forget(key);
    fence.read(key, 5);

    deliverCopies();

    assertThatThrownBy(() -> fence.read(key, 4)).isInstanceOf(FencedOutException.class);
  }

  @Test
  void aResetThatReadsKeepOvertakingIsRefused() {
    RedisFence overtaken = fenceThatFirst(command -> fence.readHash(key, 5));

    assertThatThrownBy(() -> overtaken.resetHash(key, Map.of("count", "10")))
        .isInstanceOf(FencedOutException.class);
    assertThat(redis.exists(key)).isFalse();
  }

  private RedisFence copying() {
    return fenceThatFirst(copies::add);
  }

  private void deliverCopies() {
    assertThat(copies).isNotEmpty().allSatisfy(redis::executeCommand);
  }

  /** A fence that shows each command to the given step before it sends it. */
  private static RedisFence fenceThatFirst(Consumer<CommandObject<?>> step) {
    CommandExecutor executor =
        new CommandExecutor() {
          @Override
          public <T> T executeCommand(CommandObject<T> command) {
            step.accept(command);
            return redis.executeCommand(command);
          }

          @Override
          public void close() {}
        };
    return new RedisFence(
        RedisClient.builder().fromURI(server.url()).commandExecutor(executor).build());
  }
}
