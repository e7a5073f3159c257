package dev.locktrial.spring;

import static dev.locktrial.spring.Contexts.BARE;
import static dev.locktrial.spring.Contexts.IN_MEMORY;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.take;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Hazard;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.inspect.Inspector;
import dev.locktrial.support.Resources;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.integration.support.locks.LockRegistry;

@Tag("servers")
class ServicesTest {
  private static final String PASSWORD = "p@ss?&w0rd";

  @AutoClose
  private static final Cluster REDIS =
      Clusters.redis(ServerOptions.defaults().withPassword(PASSWORD));

  static class Reports {
    final LockService jobs;

    Reports(@Qualifier("jobs") LockService jobs) {
      this.jobs = jobs;
    }

    @Locked(key = "'report'", service = "jobs")
    boolean isFreeIn(LockService locks) {
      return isFree(locks, "report");
    }

    LockService jobs() {
      return jobs;
    }
  }

  @Test
  void namedServicesRunBesideThePrimaryOneWithTheirOwnOptions() {
    IN_MEMORY
        .withPropertyValues(
            "locktrial.services.jobs.url=" + REDIS.url(),
            "locktrial.services.jobs.password=" + PASSWORD,
            "locktrial.services.jobs.sit-out=0",
            "locktrial.services.jobs.options.allowEviction=true")
        .withBean(Reports.class)
        .run(context -> {
          Reports reports = context.getBean(Reports.class);
          assertThat(reports.jobs().guarantees().exclusiveThrough())
              .doesNotContain(Hazard.RESTART, Hazard.EVICTION);
          assertThat(reports.isFreeIn(reports.jobs())).isFalse();
          assertThat(reports.isFreeIn(context.getBean(LockService.class))).isTrue();
        });
  }

  @Test
  void theAddressCanComeFromTheApplicationsRedisSettings() {
    Address server = REDIS.primary().address();
    String url = "redis://:" + URLEncoder.encode(PASSWORD, UTF_8) + "@" + server + "/3";
    for (List<String> settings :
        List.of(
            List.of(
                "host=" + server.host(),
                "port=" + server.port(),
                "database=3",
                "password=" + PASSWORD),
            List.of("url=" + url))) {
      BARE.withPropertyValues("locktrial.backend=redis", "locktrial.sit-out=0s")
          .withPropertyValues(
              settings.stream()
                  .map(setting -> "spring.data.redis." + setting)
                  .toArray(String[]::new))
          .run(context -> {
            take(context.getBean(LockService.class), "phone");
            assertThat(Inspector.of(url).holders("phone")).hasSize(1);
          });
      // Closing the context has closed the service.
      assertThat(Inspector.of(url).holders("phone")).isEmpty();
    }
  }

  @Test
  void orFromItsSentinelSettings() {
    try (Cluster group = Clusters.redisSentinel()) {
      LockUrl url = new LockUrl(group.url(), Map.of());
      BARE.withPropertyValues(
              "locktrial.backend=redis",
              "locktrial.sit-out=0s",
              "spring.data.redis.sentinel.master=" + url.path(),
              "spring.data.redis.sentinel.nodes="
                  + url.addresses(0).stream().map(Address::toString).collect(joining(",")))
          .run(context -> assertThat(isFree(context.getBean(LockService.class), "phone")).isTrue());
    }
  }

  @Test
  void orFromItsDataSourceSettings() {
    try (Cluster postgres = Clusters.postgres()) {
      for (String backend : List.of("postgres", "postgres-advisory")) {
        BARE.withPropertyValues(
                "locktrial.backend=" + backend, "spring.datasource.url=" + postgres.url())
            .run(context ->
                assertThat(context.getBean(LockService.class).guarantees().backend())
                    .isEqualTo(backend));
      }
    }
  }

  @Test
  void aMistakeInTheSettingsIsNamedAndItsValueIsNot() {
    Map.of(
            List.of("locktrial.url=memory:", "locktrial.pasword=" + PASSWORD),
            "Unknown properties [locktrial.pasword]",
            List.of("locktrial.url=memory:", "locktrial.options.pasword=" + PASSWORD),
            "Unknown option 'pasword'",
            List.of("locktrial.url=" + REDIS.url(), "locktrial.password=x" + PASSWORD),
            "WRONGPASS",
            List.of("locktrial.url=memory:", "locktrial.backend=redis"),
            "Set one of locktrial.url and locktrial.backend",
            List.of("locktrial.services.jobs.lease=1s"),
            "Set one of locktrial.services.jobs.url",
            List.of("locktrial.services.jobs=redis://:" + PASSWORD + "@cache"),
            "The value of locktrial.services.jobs",
            List.of("locktrial.backend=redis"),
            "spring.data.redis.host",
            List.of(
                "locktrial.backend=postgres",
                "spring.datasource.url=jdbc:h2:mem:;password=" + PASSWORD),
            "jdbc:postgresql://")
        .forEach((settings, cause) ->
            BARE.withPropertyValues(settings.toArray(String[]::new))
                .run(context -> {
                  StringWriter trace = new StringWriter();
                  context.getStartupFailure().printStackTrace(new PrintWriter(trace));
                  assertThat(trace.toString()).contains(cause).doesNotContain(PASSWORD);
                }));
  }

  @Test
  void metersCountWaitsHoldsTimeOutsAndLossesUnderNoLockName() {
    IN_MEMORY.run(context -> {
      MeterRegistry meters = new SimpleMeterRegistry();
      context.getBean(MeterBinder.class).bindTo(meters);
      LockService locks = context.getBean(LockService.class);

      locks
          .mutex("phone")
          .withLock(Duration.ZERO, lease -> locks.mutex("phone").tryAcquire(Duration.ofMillis(50)));
      Lease brief =
          locks.expiringSemaphore("till", 1, Duration.ofMillis(20)).acquire(Duration.ZERO);
      context.getBean(HealthIndicator.class).health();

      eventually()
          .untilAsserted(() -> {
            assertThat(meters.get("locktrial.wait").tag("outcome", "acquired").timer().count())
                .isEqualTo(2);
            assertThat(
                    meters
                        .get("locktrial.wait")
                        .tag("outcome", "timeout")
                        .timer()
                        .max(MILLISECONDS))
                .isGreaterThanOrEqualTo(50);
            assertThat(meters.get("locktrial.hold").timer().count()).isEqualTo(2);
            assertThat(meters.get("locktrial.timeouts").counter().count()).isOne();
            assertThat(meters.get("locktrial.losses").counter().count()).isOne();
          });
      assertThatThrownBy(brief::close).isInstanceOf(LeaseLostException.class);
      assertThat(meters.get("locktrial.losses").counter().count()).isOne();
      assertThat(
              meters.getMeters().toString()
                  + meters.getMeters().stream().map(Meter::getId).toList())
          .doesNotContain("phone");
    });
  }

  @Test
  void healthIsDownWhileTheStoreGrantsNothing() {
    try (Route route = REDIS.openRoute()) {
      BARE.withPropertyValues(
              "locktrial.url=" + route.url(),
              "locktrial.password=" + PASSWORD,
              "locktrial.sit-out=0s")
          .run(context -> {
            HealthIndicator health = context.getBean(HealthIndicator.class);
            assertThat(health.health().getStatus()).isEqualTo(Status.UP);
            route.cut();
            assertThat(health.health())
                .returns(Status.DOWN, Health::getStatus)
                .asString()
                .contains("default", "error")
                .doesNotContain(PASSWORD);
            route.heal();
          });
    }
  }

  @Test
  void theRegistrysLocksAreTheServicesMutexes() throws Exception {
    try (LockService locks = LockService.connect("memory:")) {
      LockRegistry<Lock> registry = new LocktrialLockRegistry(locks);

      assertThat(
              registry.<Boolean, InterruptedException>executeLocked(
                  42,
                  () ->
                      registry.<Boolean, InterruptedException>executeLocked(
                          "42", () -> isFree(locks, "42"))))
          .isFalse();
      assertThat(isFree(locks, "42")).isTrue();
    }
  }

  @Test
  void anIdeIsToldOfEveryProperty() {
    assertThat(Resources.text(Locked.class, "/META-INF/spring-configuration-metadata.json"))
        .contains("\"locktrial.sit-out\"", "Lock URL, which chooses the backend.");
  }
}
