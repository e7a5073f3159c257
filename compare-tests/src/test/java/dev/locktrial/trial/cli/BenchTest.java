package dev.locktrial.trial.cli;

import static dev.locktrial.testkit.contract.Refusals.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the command does, never how fast anything is. */
@Tag("servers")
class BenchTest {
  @TempDir Path out;

  @Test
  void onTheUsersOwnServersItAddsDelayCountsRoundTripsAndLeavesNothingBehind() throws Exception {
    try (Cluster redis = Clusters.redis(ServerOptions.defaults().withPassword(SECRET));
        Cluster postgres = Clusters.postgres();
        Cluster zooKeeper = Clusters.zooKeeperStandalone()) {
      RedisCommand.send(redis.primary(), "SET", "users-own", "data");
      Invocation run =
          Invocation.of(
              "bench",
              "--url",
              redis.url().replace("://", "://:" + SECRET + "@"),
              "--url",
              postgres.url(),
              "--url",
              zooKeeper.url(),
              "--contenders=redis,stock-redisson,stock-spring-spin,bare-jedis,zookeeper,stock-curator,postgres,stock-spring-jdbc",
              "--workloads",
              "solo",
              "--repeats",
              1,
              "--duration",
              "100ms",
              "--rtt",
              "5ms",
              "--out",
              out);

      assertThat(run.status()).as(run.err()).isZero();
      assertThat(run.out())
          .contains("stock-curator", "stock-spring-jdbc")
          .doesNotContain("not timed");
      JsonNode bare = figuresOf("bare-jedis");
      assertThat(bare.path("p50WaitMillis").path("median").asDouble()).isGreaterThanOrEqualTo(5);
      assertThat(bare.path("roundTripsPerCycle").asDouble()).isBetween(2.0, 4.0);
      assertThat(out.resolve("report.html"))
          .content()
          .contains("stock-redisson")
          .doesNotContain(SECRET);
      assertThat(run.out() + run.err() + Files.readString(out.resolve("bench.json")))
          .doesNotContain(SECRET);
      assertThat(RedisCommand.send(redis.primary(), "DBSIZE")).isEqualTo(1L);
      try (Connection sql = DriverManager.getConnection(postgres.url());
          ResultSet schemas = sql.getMetaData().getSchemas(null, "locktrial%")) {
        assertThat(schemas.next()).isFalse();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--url, mongo://localhost:1, 'the schemes are jdbc:postgresql, redis,'",
    "--url, localhost:6379, Malformed lock URL",
    "--workloads, hott, 'the workloads are solo, keys, hot, spread'",
    "--contenders, curator, stock-curator",
    "--repeats, 0, at least 1",
  })
  void aMistakeGetsOneLineWithTheValidChoices(String option, String value, String message) {
    Invocation run = Invocation.of("bench", option, value, "--out", out);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).hasLineCount(1).contains(message);
  }

  private JsonNode figuresOf(String contender) throws IOException {
    return new JsonMapper()
        .readTree(Files.readString(out.resolve("bench.json")))
        .path("scores")
        .valueStream()
        .filter(score -> score.path("contender").asString().equals(contender))
        .findFirst()
        .orElseThrow()
        .path("figures");
  }
}
