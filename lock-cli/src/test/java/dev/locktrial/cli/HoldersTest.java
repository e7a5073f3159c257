package dev.locktrial.cli;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Inspector;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("servers")
class HoldersTest {
  private static final String NAME = "sku 1/é\n#rw*";
  private static final String THIS_PROCESS = " pid " + ProcessHandle.current().pid() + " ";

  static Stream<Arguments> stores() {
    return Stream.of(
        store("redis", Clusters::redis),
        store("cluster", Clusters::redisCluster),
        store("redlock", () -> Clusters.redlock(3)),
        store("zookeeper", Clusters::zooKeeperStandalone),
        store("postgres", Clusters::postgres));
  }

  private static Arguments store(String name, Supplier<Cluster> servers) {
    return Arguments.argumentSet(name, servers);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void itShowsWhoHoldsAndWhoWaitsSinceWhenAndWithWhichToken(Supplier<Cluster> start) {
    try (Cluster servers = start.get()) {
      String url = with(servers.url(), "sitOut=0s");
      Inspector inspector = Inspector.of(url);
      assertThat(inspector.holders()).isEmpty();
      try (LockService a = ready(url);
          LockService b = ready(url)) {
        Instant before = Instant.now().minusSeconds(1);
        Lease held = take(a, NAME);
        queue(b, NAME);
        b.readWriteLock("prices").read().acquire(PATIENCE);

        List<Claimant> line = inspector.holders(NAME);
        assertThat(line)
            .extracting(Claimant::holds, Claimant::token)
            .containsExactly(
                tuple(true, OptionalLong.of(held.fencingToken())),
                tuple(false, OptionalLong.empty()));
        assertThat(line)
            .allSatisfy(
                claim -> assertThat(claim.since().orElseThrow()).isBetween(before, Instant.now()));
        assertThat(line)
            .extracting(Claimant::owner)
            .doesNotHaveDuplicates()
            .allMatch(owner -> owner.contains(THIS_PROCESS));
        assertThat(inspector.holders())
            .extracting(Claimant::lock, Claimant::kind)
            .containsExactly(tuple("prices", "read"), tuple(NAME, "mutex"), tuple(NAME, "mutex"));
        assertThat(Invocation.of("holders", "--url", url).out())
            .hasLineCount(4)
            .containsPattern("mutex +holds .* " + held.fencingToken());
        assertThat(Invocation.of("holders", "--json", "--url", url, NAME).out())
            .contains('"' + Long.toString(held.fencingToken()) + '"');
      }
      eventually().until(() -> Invocation.of("holders", "--url", url).out().startsWith("Nobody"));
    }
  }

  @Test
  void aRedissonLockIsToldFromTheApplicationsOwnHashes() {
    try (Cluster redis = Clusters.redis();
        LockService a = ready("redisson:" + redis.url());
        LockService b = ready("redisson:" + redis.url())) {
      Inspector inspector = Inspector.of("redisson:" + redis.url());
      RedisCommand.send(redis.primary(), "HSET", "cart", "sku", "1");
      RedisCommand.send(redis.primary(), "SET", "text", "1");
      take(a, "phone");
      queue(b, "phone");

      assertThat(inspector.holders("text")).isEmpty();
      assertThat(inspector.holders())
          .filteredOn(Claimant::holds)
          .extracting(Claimant::lock)
          .containsExactly("phone");
      assertThat(inspector.holders("phone").get(0).owner()).startsWith("Redisson ");

      RedisCommand.send(redis.primary(), "ACL", "SETUSER", "default", "-hlen");
      assertThatThrownBy(inspector::holders).hasMessageContaining("NOPERM");
    }
  }

  @Test
  void anAdvisoryLockIsShownByItsSessions() {
    try (Cluster postgres = Clusters.postgres();
        LockService a = ready("advisory:" + postgres.url());
        LockService b = ready("advisory:" + postgres.url())) {
      Inspector inspector = Inspector.of("advisory:" + postgres.url());
      take(a, "-4711");
      take(a, "phone");
      queue(b, "phone");

      eventually()
          .untilAsserted(() ->
              assertThat(inspector.holders("phone"))
                  .extracting(Claimant::holds)
                  .containsExactly(true, false));
      assertThat(inspector.holders()).extracting(Claimant::lock).hasSize(3).contains("-4711");
    }
  }
}
