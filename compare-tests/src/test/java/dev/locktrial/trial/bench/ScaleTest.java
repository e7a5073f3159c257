package dev.locktrial.trial.bench;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** ZooKeeper and advisory locks are left out: each refuses past a limit of its store. */
@Tag("long")
@Timeout(600)
@Tag("servers")
class ScaleTest {
  private static final int LEASES = 100_000;
  private static final int AT_ONCE = 500;
  private static final Duration TWO_TERMS = Duration.ofSeconds(20);

  record Backend(String prefix, Supplier<Cluster> servers) {}

  static List<Named<Backend>> backends() {
    return List.of(
        Named.of("redis", new Backend("", Clusters::redis)),
        Named.of("redlock", new Backend("", () -> Clusters.redlock(3))),
        Named.of("postgres", new Backend("", Clusters::postgres)),
        // Last, because its heap is freed only some time after it closes.
        Named.of("redisson", new Backend("redisson:", Clusters::redis)));
  }

  @ParameterizedTest
  @MethodSource("backends")
  void oneServiceKeepsAHundredThousandLeasesOnAFewThreadsInUnderAKilobyteEach(Backend backend) {
    try (Cluster cluster = backend.servers.get();
        Route route = cluster.openRoute();
        LockService locks = ready(backend.prefix + route.url())) {
      long heapBefore = heap();
      int threadsBefore = Thread.activeCount();
      List<Lease> leases = new ArrayList<>(LEASES);
      while (leases.size() < LEASES) {
        IntStream.range(leases.size(), leases.size() + AT_ONCE)
            .mapToObj(n -> locks.mutex("order-" + n).acquireAsync(PATIENCE))
            .toList()
            .forEach(lease -> leases.add(result(lease)));
      }
      assertValidThroughout(leases.get(0), TWO_TERMS);

      long valid = leases.stream().filter(Lease::isValid).count();
      long bytesEach = (heap() - heapBefore) / LEASES;
      int moreThreads = Thread.activeCount() - threadsBefore;
      System.out.printf(
          "%s: %d valid, %d bytes each, %d more threads, %d connections%n",
          locks.guarantees().backend(), valid, bytesEach, moreThreads, route.connections());
      assertThat(valid).isEqualTo(LEASES);
      assertThat(bytesEach).isBetween(1L, 1023L);
      assertThat(moreThreads).isLessThan(100);
      assertThat(route.connections()).isLessThan(30);
    }
  }

  private static long heap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
