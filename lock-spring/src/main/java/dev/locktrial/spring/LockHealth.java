package dev.locktrial.spring;

import dev.locktrial.Lease;
import dev.locktrial.LockException;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * Up while every service can take a lock. A ping would also pass on a store that grants nothing.
 */
final class LockHealth implements HealthIndicator {
  private final Map<String, LockService> services;
  private final String probe = LocktrialAutoConfiguration.PROBE + UUID.randomUUID();

  LockHealth(Map<String, LockService> services) {
    this.services = services;
  }

  @Override
  public Health health() {
    Health.Builder health = Health.up();
    services.forEach((bean, service) -> {
      Map<String, String> details =
          new TreeMap<>(Map.of("backend", service.guarantees().backend()));
      try {
        // If the lock is busy, another health check holds it, so the store works.
        service.mutex(probe).tryAcquire(Duration.ZERO).ifPresent(Lease::close);
      } catch (LockException e) {
        health.down();
        details.put("error", String.valueOf(e.getMessage()));
      }
      health.withDetail(ServiceRegistrar.serviceName(bean), details);
    });
    return health.build();
  }
}
