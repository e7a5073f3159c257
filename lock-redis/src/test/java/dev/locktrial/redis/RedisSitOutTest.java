package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Hazard;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import dev.locktrial.testkit.contract.SitOutContract;
import dev.locktrial.testkit.contract.Succession;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class RedisSitOutTest extends SitOutContract {
  private static final String OPTIONS = "lease=3s&sitOut=3s";

  /** Keeps the dump in another key, since it is not text. */
  private static final String BACK_UP =
      "redis.call('SET', 'backup', redis.call('DUMP', 'locktrial:state'))";

  private static final String RESTORE =
      """
      local backup = redis.call('GET', 'backup')
      redis.call('FLUSHDB')
      redis.call('RESTORE', 'locktrial:state', 0, backup)\
      """;

  @Override
  protected Cluster startCluster() {
    return Clusters.redis();
  }

  @Scenario
  void aFlushUnderAHeldLeaseStartsASitOut() {
    assertOrderlyAfter("FLUSHDB");
  }

  @Scenario
  void soDoKeysThatAreRestoredIntoTheRunningServer() {
    assertOrderlyAfter("EVAL", RESTORE, "0");
  }

  @Scenario
  void soDoesAStateWhoseSitOutWasSkippedByARelease1Client() {
    assertOrderlyAfter(
        "EVAL",
        """
        local epoch, sequence = unpack(redis.call('HMGET', 'locktrial:state', 'epoch', 'sequence'))
        redis.call('FLUSHDB')
        redis.call('HSET', 'locktrial:state', 'format', 1, 'epoch', epoch, 'since', 0, 'replicas', 0, 'sequence', sequence)\
        """,
        "0");
  }

  @Scenario
  void aReplicaThatIsPromotedBeforeItsFirstSyncSitsOut() {
    String options = "replicas=0&lease=8s&sitOut=8s";
    try (Cluster group = Clusters.redisSentinel();
        Route route = group.openRoute()) {
      Node master = group.primary();
      group.replication().blackHole();
      for (Node replica : group.nodes()) {
        if (!replica.equals(master)) {
          replica.kill();
          replica.start();
        }
      }
      try (LockService holder = ready(with(route.url(), options))) {
        Lease lease = take(holder, "phone");
        route.cut();
        group.failOver(master);

        assertThat(Succession.of(lease, "phone", with(group.url(), options)))
            .isEqualTo(Succession.ORDERLY);
      }
    }
  }

  @Scenario
  void aServerThatHidesEncodingsWorksAndDeclaresThatARestoreCanBreakIt() {
    try (Cluster redis = startCluster()) {
      RedisCommand.send(
          redis.primary(), "ACL", "SETUSER", "app", "on", ">x", "~*", "&*", "+@all", "-object");
      String url = with(redis.url(), "lease=1s&sitOut=1s");
      try (LockService restricted = ready(with(url, "user=app&password=x"));
          LockService other = ready(url)) {
        assertThat(isFree(restricted, "phone")).isTrue();
        assertThat(isFree(other, "phone")).isTrue();
        assertThat(restricted.guarantees().exclusiveThrough())
            .contains(Hazard.REPLACEMENT)
            .doesNotContain(Hazard.RESTORE);
      }
    }
  }

  @Scenario
  void soDoesAServerWhoseSettingsKeepTheStateFromBeingCompact() {
    try (Cluster redis =
            Clusters.redis(ServerOptions.defaults().withSetting("hash-max-ziplist-value", "32"));
        LockService locks = ready(with(redis.url(), "lease=500ms&sitOut=500ms"))) {
      assertThat(locks.guarantees().exclusiveThrough()).doesNotContain(Hazard.RESTORE);
    }
  }

  @Scenario
  void aLongLeaseWaitsForTheSlowestServiceWhoseSitOutIsShorter() {
    try (Cluster replacement = startCluster();
        Cluster first = startCluster();
        Route holderRoute = first.openRoute();
        Route rivalRoute = first.openRoute()) {
      ready(with(first.url(), "lease=500ms&sitOut=4s")).close();
      try (LockService quick = ready(with(first.url(), "lease=500ms&sitOut=500ms"));
          LockService rival = ready(with(rivalRoute.url(), "lease=500ms&sitOut=3s"));
          LockService holder = ready(with(holderRoute.url(), "lease=4s&sitOut=4s"))) {
        Lease lease = take(holder, "phone");
        assertThat(isFree(quick, "phone")).isFalse();
        holderRoute.cut();
        first.moveRoutesTo(replacement);

        assertThat(Succession.of(lease, "phone", rival)).isEqualTo(Succession.ORDERLY);
      }
    }
  }

  @Scenario
  void aHolderLeavesASentinelGroupThatStillRunsWhenItsAddressIsGivenToAnother() {
    assertFollowsItsAddress(Clusters::redisSentinel);
  }

  @Scenario
  void soDoesAHolderInACluster() {
    assertFollowsItsAddress(Clusters::redisCluster);
  }

  private static void assertFollowsItsAddress(Supplier<Cluster> start) {
    try (Cluster first = start.get();
        Cluster replacement = start.get();
        FaultProxy address = FaultProxy.to(firstAddress(first))) {
      String url = with(first.url().replaceFirst("//[^/]*", "//" + address.address()), OPTIONS);
      try (LockService holder = ready(url)) {
        Lease lease = take(holder, "phone");
        address.sendNewConnectionsTo(firstAddress(replacement));

        assertThat(Succession.of(lease, "phone", url)).isEqualTo(Succession.ORDERLY);
      }
    }
  }

  private static Address firstAddress(Cluster cluster) {
    return new LockUrl(cluster.url(), Map.of()).addresses(0).get(0);
  }

  private void assertOrderlyAfter(String... command) {
    try (Cluster redis = startCluster();
        Route route = redis.openRoute();
        LockService holder = ready(with(route.url(), OPTIONS))) {
      RedisCommand.send(redis.primary(), "EVAL", BACK_UP, "0");
      IntStream.range(0, 100).forEach(n -> take(holder, "phone").close());
      Lease lease = take(holder, "phone");
      route.cut();
      RedisCommand.send(redis.primary(), command);

      assertThat(Succession.of(lease, "phone", with(redis.url(), OPTIONS)))
          .isEqualTo(Succession.ORDERLY);
    }
  }
}
