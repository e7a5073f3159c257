package dev.locktrial.jdbc;

import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.tokenOf;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.SECRET;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class AccessTest {
  private static final List<String> BACKENDS = List.of("", "advisory:");

  @Scenario
  void bothBackendsNeedThePasswordAndTheCertificate() {
    String password = SECRET + " &?";
    try (Cluster postgres =
        Clusters.postgres(ServerOptions.defaults().withPassword(password).withTls())) {
      for (String backend : BACKENDS) {
        String url = with(backend + postgres.url(), "sslmode=verify-full");
        try (LockService locks =
            LockService.builder(url)
                .option("password", password)
                .option("sslrootcert", postgres.caFile().toString())
                .build()) {
          assertThat(tokenOf(take(locks, "phone"))).isPositive();
          assertThat(locks.toString()).doesNotContain(SECRET);
        }
        assertRefused(with(backend + postgres.url(), "password=" + SECRET))
            .contains("password authentication failed");
        assertRefused(
                with(url, "sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory&password=" + SECRET))
            .contains("certification path");
      }
    }
  }

  @Scenario
  void overTlsASilentServerStillFailsOnTimeAndDoesNotHoldUpClosing() {
    try (Cluster postgres = Clusters.postgres(ServerOptions.defaults().withTls())) {
      for (String backend : BACKENDS) {
        try (Route route = postgres.openRoute();
            LockService locks = ready(backend + route.url());
            LockService idle = ready(backend + route.url())) {
          route.blackHole();
          long start = System.nanoTime();
          assertThatThrownBy(() -> locks.mutex("phone").acquire(Duration.ofMillis(500)))
              .isInstanceOf(LockUnavailableException.class);
          idle.close();
          assertThat(since(start)).isLessThan(Duration.ofMillis(1300));
          route.heal();
        }
      }
    }
  }

  @Scenario
  void aDeadOrSilentServerIsNamedWithinSeconds() {
    try (Cluster postgres = Clusters.postgres();
        Route route = postgres.openRoute()) {
      route.blackHole();
      assertRefused(with(route.url(), "password=" + SECRET)).contains("timed out");
      postgres.primary().kill();
      for (String backend : BACKENDS) {
        assertRefused(with(backend + postgres.url(), "password=" + SECRET)).contains("refused");
      }
    }
  }
}
