package dev.locktrial.cli;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.PgBouncer;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.url.Address;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Each finding, on a real server that is set up wrongly. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("servers")
class DoctorTest {
  private static final ServerOptions USUAL = ServerOptions.defaults();

  /** Each finding as "level check", and the remedies. */
  private record Examination(int status, List<String> findings, String remedies) {
    Examination has(String finding, String remedy) {
      assertThat(findings).contains(finding);
      assertThat(remedies).contains(remedy);
      return this;
    }

    void isUnsafe(boolean unsafe) {
      assertThat(status).as("%s", findings).isEqualTo(unsafe ? 1 : 0);
    }
  }

  private static Examination examine(String url) {
    Invocation doctor = Invocation.of("doctor", "--json", "--url", url);
    assertThat(doctor.err()).isEmpty();
    JsonNode findings = new JsonMapper().readTree(doctor.out()).path("findings");
    return new Examination(
        doctor.status(),
        findings
            .valueStream()
            .map(each -> each.path("level").asString() + " " + each.path("check").asString())
            .toList(),
        findings.findValuesAsString("remedy").toString());
  }

  @Test
  void anEvictingRedisIsUnsafeAndIsLeftAsItWas() {
    try (Cluster redis = Clusters.redis(USUAL.withSetting("maxmemory-policy", "allkeys-lru"))) {
      Invocation doctor = Invocation.of("doctor", "--url", redis.url());

      assertThat(doctor.status()).isOne();
      assertThat(doctor.out())
          .startsWith("unsafe: eviction on")
          .contains("allkeys-lru", "maxmemory-policy noeviction", "--faults server-restart");
      assertThat(RedisCommand.send(redis.primary(), "DBSIZE")).isEqualTo(0L);
    }
  }

  @Test
  void aRedisThatForgetsIsUnsafeOnlyWithNoSitOut() {
    try (Cluster redis = Clusters.redis()) {
      examine(redis.url())
          .has("warning persistence", "appendfsync always")
          .has("warning replicas", "two replicas")
          .isUnsafe(false);
      examine(redis.url() + "?sitOut=0s")
          .has("unsafe persistence", "remove sitOut=0s")
          .isUnsafe(true);
      RedisCommand.send(redis.primary(), "CONFIG", "SET", "appendonly", "yes");
      examine("redisson:" + redis.url())
          .has("unsafe persistence", "remove redisson:")
          .isUnsafe(true);
      RedisCommand.send(redis.primary(), "CONFIG", "SET", "appendfsync", "always");
      examine("redisson:" + redis.url()).has("ok persistence", "").isUnsafe(false);
      RedisCommand.send(redis.primary(), "CONFIG", "SET", "no-appendfsync-on-rewrite", "yes");
      examine("redisson:" + redis.url()).has("unsafe persistence", "no-appendfsync-on-rewrite no");
    }
  }

  @Test
  void whatAUserMayNotReadIsUnknown() {
    try (Cluster redis = Clusters.redis(USUAL.withPersistence())) {
      RedisCommand.send(
          redis.primary(), "ACL", "SETUSER", "app", "on", ">secret", "~*", "+@all", "-config");
      String url = redis.url() + "?user=app&password=secret";
      examine(url).has("unknown persistence", "+config|get").has("ok eviction", "");

      RedisCommand.send(redis.primary(), "ACL", "SETUSER", "app", "-info", "-time");
      assertThat(examine(url).findings)
          .containsExactlyInAnyOrder(
              "unknown eviction", "unknown persistence", "unknown clock", "unknown replicas");

      Invocation refused = Invocation.of("doctor", "--url", url + "x");
      assertThat(refused.status()).isEqualTo(69);
      assertThat(refused.err()).hasLineCount(1).contains("WRONGPASS").doesNotContain("secret");
    }
  }

  @Test
  void replicasAreCountedAndExaminedToo() {
    try (Cluster group = Clusters.redisSentinel()) {
      Node master = group.primary();
      Node replica =
          group.nodes().stream().filter(node -> !node.equals(master)).findFirst().orElseThrow();

      examine(group.url()).has("ok replicas", "").isUnsafe(false);
      examine(with(group.url(), "replicas=0")).has("unsafe replicas", "replicas=2");
      examine("redis://" + master.address()).has("unsafe replicas", "replicas=2");
      examine("redisson:" + group.url()).has("unsafe replicas", "remove redisson:");
      examine("redis://" + replica.address()).has("unsafe standby", "Name the master");
      RedisCommand.send(replica, "CONFIG", "SET", "maxmemory-policy", "volatile-ttl");
      examine(group.url()).has("unsafe eviction", "noeviction");
      replica.kill();
      eventually()
          .untilAsserted(() -> examine(group.url()).has("warning replicas", "two replicas"));
    }
  }

  @Test
  void redLockNodesMustBeIndependent() {
    try (Cluster nodes = Clusters.redlock(3);
        FaultProxy alias = FaultProxy.to(nodes.nodes().get(0).address())) {
      Address first = nodes.nodes().get(0).address();
      examine(nodes.url()).has("ok independence", "").isUnsafe(false);
      examine(nodes.url() + "," + alias.address())
          .has("unsafe independence", "a separate server")
          .isUnsafe(true);

      RedisCommand.send(nodes.nodes().get(1), "REPLICAOF", first.host(), "" + first.port());
      nodes.nodes().get(2).kill();
      examine(nodes.url())
          .has("unsafe independence", "REPLICAOF NO ONE")
          .has("unknown reachable", "");
    }
  }

  @Test
  void zooKeepersSessionAndItsFsyncAreRead() {
    try (Cluster careless =
        Clusters.zooKeeperStandalone(
            USUAL.withSetting("forceSync", "no").withSetting("maxSessionTimeout", "4000"))) {
      examine(careless.url())
          .has("unsafe forceSync", "forceSync=yes")
          .has("warning session-timeout", "maxSessionTimeout=10000")
          .has("warning replicas", "server.N")
          .isUnsafe(true);
    }
    try (Cluster sound = Clusters.zooKeeperStandalone(USUAL.withTls())) {
      examine(sound.url() + "?tls=true&caFile=" + sound.caFile())
          .has("ok forceSync", "")
          .has("ok session-timeout", "")
          .isUnsafe(false);
    }
    try (Cluster silent =
        Clusters.zooKeeperStandalone(USUAL.withSetting("4lw.commands.whitelist", "srvr"))) {
      examine(silent.url()).has("unknown forceSync", "whitelist=srvr,mntr").isUnsafe(false);
      try (Cluster stranger = Clusters.zooKeeperStandalone()) {
        examine(silent.url() + "," + stranger.primary().address())
            .has("unsafe replicas", "the same server.N");
      }
    }
  }

  @Test
  void anAsynchronousStandbyIsUnsafeAndSoIsLockingOnIt() {
    try (Cluster postgres = Clusters.postgresWithStandby()) {
      examine(postgres.url()).has("unsafe replication", "synchronous_standby_names").isUnsafe(true);
      examine("jdbc:postgresql://" + postgres.nodes().get(1).address() + "/postgres?user=postgres")
          .has("unsafe standby", "name the primary");
      postgres.replication().cut();
      eventually()
          .until(() -> sql(postgres).queryForList("select from pg_stat_replication").isEmpty());
      examine(postgres.url()).has("unsafe replication", "synchronous_standby_names");
      postgres.heal();
      postgres.splitBrain();
      examine(postgres.url()).has("unsafe standby", "Stop all but one");
    }
  }

  @Test
  void aSynchronousStandbyIsSafeButNotForAdvisoryLocks() {
    try (Cluster postgres = Clusters.postgresWithStandby(USUAL.withSynchronousStandby())) {
      examine(postgres.url()).has("ok replication", "").isUnsafe(false);
      examine("advisory:" + postgres.url()).has("unsafe replication", "remove advisory:");
      sql(postgres).execute("create role app login");
      examine(postgres.url().replace("user=postgres", "user=app"))
          .has("unknown replication", "pg_read_all_stats");
      assertThat(sql(postgres).queryForObject("select to_regnamespace('locktrial')", String.class))
          .isNull();
    }
  }

  @Test
  void aPostgresWithNoFsyncAndAWrongClockIsFoundOut() {
    try (Cluster postgres =
        Clusters.postgres(
            USUAL.withSetting("fsync", "off").withSetting("search_path", "public, pg_catalog"))) {
      examine(postgres.url()).has("unsafe persistence", "fsync = on").has("ok clock", "");

      // A test cannot set one process's clock, so the server is made to misreport it.
      sql(postgres)
          .execute(
              "create function public.clock_timestamp() returns timestamptz language sql as $$select pg_catalog.clock_timestamp() + '1 min'$$");
      examine(postgres.url()).has("warning clock", "NTP");
    }
  }

  @Test
  @EnabledIf("dev.locktrial.testkit.PgBouncer#isInstalled")
  void aTransactionPoolerIsUnsafeOnlyForAdvisoryLocks() {
    try (Cluster postgres = Clusters.postgres();
        PgBouncer pooler = PgBouncer.inTransactionMode(postgres)) {
      examine(pooler.url()).has("warning pooler", "own port").isUnsafe(false);
      examine("advisory:" + pooler.url())
          .has("unsafe pooler", "pool_mode = session")
          .isUnsafe(true);
      examine("advisory:" + pooler.url() + "&sessionPooler=true").has("unknown pooler", "Confirm");
    }
  }

  @Test
  void badUsageIsOneLineWithNoPassword() {
    for (List<String> words :
        List.of(
            List.of("doctor", "redis://:secret@127.0.0.1:1"),
            List.of("doctor", "--uri=redis://:secret@127.0.0.1:1"),
            List.of("doctor", "--url", "reddis://:secret@127.0.0.1:1"),
            List.of("holders", "--url", "memory:"))) {
      Invocation wrong = Invocation.of(words.toArray());
      assertThat(wrong.status()).isEqualTo(2);
      assertThat(wrong.err()).hasLineCount(1).doesNotContain("secret");
    }
  }

  private static JdbcTemplate sql(Cluster postgres) {
    return new JdbcTemplate(new DriverManagerDataSource(postgres.url()));
  }
}
