package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.SECRET;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Hazard;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.Succession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class ServerSettingsTest {
  private static final ServerOptions EVICTING =
      ServerOptions.defaults().withSetting("maxmemory-policy", "volatile-lru");

  @Scenario
  void anEvictingServerIsRefusedByEveryBackend() {
    try (Cluster redlock = Clusters.redlock(3, EVICTING)) {
      String single = "redis://" + redlock.primary().address();
      for (String url : List.of(single, "redisson:" + single, redlock.url())) {
        assertRefused(url).contains("maxmemory-policy volatile-lru", "allowEviction=true");
      }
    }
  }

  @Scenario
  void aPolicyThatChangesUnderAnOpenConnectionIsRefusedToo() {
    try (Cluster redis = Clusters.redis();
        LockService locks = ready(with(redis.url(), "sitOut=0s"))) {
      RedisCommand.send(redis.primary(), "CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
      eventually()
          .untilAsserted(() ->
              assertThatThrownBy(() -> isFree(locks, "phone")).hasMessageContaining("allkeys-lru"));
    }
  }

  @Scenario
  void whereEvictionIsAllowedItMakesTwoHolders() {
    try (Cluster redis = Clusters.redis(EVICTING)) {
      String url = with(redis.url(), "allowEviction=true&sitOut=0s");
      try (LockService holder = ready(url)) {
        Lease lease = take(holder, "phone");
        RedisCommand.send(redis.primary(), "CONFIG", "SET", "maxmemory", "1");
        eventually().until(() -> RedisCommand.send(redis.primary(), "DBSIZE").equals(1L));
        RedisCommand.send(redis.primary(), "CONFIG", "SET", "maxmemory", "0");
        assertThat(Succession.of(lease, "phone", url).twoHolders()).isTrue();
        assertThat(holder.guarantees().exclusiveThrough()).doesNotContain(Hazard.EVICTION);
      }
    }
  }

  @Scenario
  void withoutConfigOrPubSubWaitersPoll() {
    try (Cluster redis = Clusters.redis()) {
      String url = restricted(redis, SHORT_TERM_AND_SIT_OUT, "-config", "-@pubsub");
      try (LockService a = ready(url);
          LockService b = ready(url)) {
        Lease held = take(a, "phone");
        CompletableFuture<Lease> waiter = queue(b, "phone");
        held.close();
        result(waiter, Duration.ofSeconds(1)).close();
      }
    }
  }

  @Scenario
  void withoutInfoEachProtectionMustBeWaivedByName() {
    try (Cluster redis = Clusters.redis()) {
      String url = restricted(redis, "", "-info");
      assertRefused(url).contains("INFO", "allowEviction=true");
      url = with(url, "allowEviction=true");
      assertRefused(url).contains("INFO", "sitOut=0s&replicas=0");
      ready(with(url, "sitOut=0s&replicas=0")).close();
    }
  }

  @Scenario
  void withoutWaitAReplicatedMasterIsRefused() {
    try (Cluster group = Clusters.redisSentinel()) {
      String url = restricted(group, "sitOut=0s", "-wait");
      assertRefused(url).contains("WAIT", "replicas=0");
      ready(with(url, "replicas=0")).close();
    }
  }

  @Scenario
  void aReplicaIsRefused() {
    try (Cluster group = Clusters.redisSentinel()) {
      Node master = group.primary();
      Node replica = group.nodes().stream().filter(node -> !node.equals(master)).findAny().get();
      assertRefused("redis://" + replica.address()).contains("is a replica");
    }
  }

  @Scenario
  void aFlushedScriptCacheIsSurvivedAndAnUnknownFormatIsRefused() {
    try (Cluster redis = Clusters.redis();
        LockService locks = ready(with(redis.url(), "sitOut=0s"))) {
      RedisCommand.send(redis.primary(), "SCRIPT", "FLUSH");
      assertThat(isFree(locks, "phone")).isTrue();
      RedisCommand.send(redis.primary(), "HSET", "locktrial:state", "format", "2");
      assertRefused(redis.url()).contains("has format 2");
    }
  }

  @Scenario
  void oldNamesLeaveNothingBehindAndTheirTokensStillRise() {
    try (Cluster redis = Clusters.redis();
        LockService locks = ready(with(redis.url(), "sitOut=0s"))) {
      long first = locks.mutex("name-0").withLock(PATIENCE, Lease::fencingToken);
      IntStream.range(1, 2000).forEach(n -> take(locks, "name-" + n).close());
      assertThat(RedisCommand.send(redis.primary(), "DBSIZE")).isEqualTo(1L);
      long again = locks.mutex("name-0").withLock(PATIENCE, Lease::fencingToken);
      assertThat(again).isGreaterThan(first);
    }
  }

  private static String restricted(Cluster cluster, String options, String... denied) {
    List<String> command =
        new ArrayList<>(List.of("ACL", "SETUSER", "app", "on", ">" + SECRET, "~*", "&*", "+@all"));
    command.addAll(List.of(denied));
    RedisCommand.send(cluster.primary(), command.toArray(String[]::new));
    return with(cluster.url().replace("://", "://app:" + SECRET + "@"), options);
  }
}
