package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.SECRET;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import java.net.URLEncoder;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("servers")
class AccessTest {
  private static final String PASSWORD = SECRET + "@/?&%";
  private static final ServerOptions GUARDED =
      ServerOptions.defaults().withPassword(PASSWORD).withTls();

  @Scenario
  void aSingleServerNeedsItsPasswordAndCertificate() {
    assertGuarded(Clusters::redis, true);
  }

  @Scenario
  void aSentinelGroupNeedsItsPasswordAndCertificate() {
    assertGuarded(Clusters::redisSentinel, true);
  }

  @Scenario
  void aClusterNeedsItsPasswordAndCertificate() {
    assertGuarded(Clusters::redisCluster, true);
  }

  @Scenario
  void redlockNodesNeedTheirPasswordAndCertificate() {
    assertGuarded(options -> Clusters.redlock(3, options), false);
  }

  @Scenario
  void aDeadOrSilentServerIsNamedWithinSeconds() {
    try (Cluster redis = Clusters.redis();
        Route route = redis.openRoute()) {
      route.blackHole();
      assertRefused(withPassword(route.url(), PASSWORD)).contains("timed out");
      Node server = redis.primary();
      server.kill();
      assertRefused(withPassword(redis.url(), PASSWORD))
          .contains(server.address().toString(), "Connection refused");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "redis://localhost:1,localhost:2 | takes one address",
        "redis://localhost:1/locks | database number",
        "redis:// | address 1 is not host",
        "redis-sentinel://localhost:1 | name the master",
        "redlock://localhost:1,localhost:1,localhost:2 | different addresses",
        "redis://localhost:1?prefix={a} | prefix must be",
        "rediss://localhost:1?caFile=no-such.pem | Cannot read caFile",
        "redisson:redis://localhost:1?sitOut=1s | Unknown option 'sitOut'",
      })
  void aMalformedUrlIsRefusedBeforeAnyConnection(String url, String message) {
    assertThatThrownBy(() -> LockService.connect(url))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  private static void assertGuarded(Function<ServerOptions, Cluster> start, boolean redissonToo) {
    try (Cluster cluster = start.apply(GUARDED)) {
      String trusting = with(cluster.url(), "caFile=" + encode(cluster.caFile().toString()));
      ready(with(withPassword(trusting, PASSWORD), "sitOut=0s")).close();
      assertRefused(trusting).contains("NOAUTH");
      assertRefused(withPassword(trusting, SECRET)).contains("WRONGPASS");
      assertRefused(withPassword(with(cluster.url(), "tls=true"), PASSWORD))
          .contains("TLS handshake", "certification path");
      if (redissonToo) {
        ready("redisson:" + withPassword(trusting, PASSWORD)).close();
        assertRefused("redisson:" + withPassword(trusting, SECRET)).contains("WRONGPASS");
      }
    }
  }

  private static String withPassword(String url, String password) {
    return url.replace("://", "://:" + encode(password) + "@");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
