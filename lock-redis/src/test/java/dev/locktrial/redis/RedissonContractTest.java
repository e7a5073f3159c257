package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.contract.FaultContract;
import dev.locktrial.testkit.contract.Scenario;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

@Tag("servers")
class RedissonContractTest extends FaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.redis();
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with("redisson:" + clusterUrl, "lease=2s");
  }

  @Override
  protected boolean queuesInOrder() {
    return false;
  }

  @Override
  protected void assertNothingLeftWaiting() {
    eventually()
        .untilAsserted(() ->
            assertThat(
                    (List<?>)
                        RedisCommand.send(cluster().primary(), "PUBSUB", "CHANNELS", "redisson*"))
                .isEmpty());
    // A service that has stood in line keeps one channel, however many names it has waited for.
    assertThat((List<?>) RedisCommand.send(cluster().primary(), "PUBSUB", "CHANNELS"))
        .hasSizeLessThan(3);
  }

  @Scenario
  void itsMutexAndAPlainRLockExcludeEachOther() {
    Config config = new Config().setNettyThreads(1);
    config.useSingleServer().setAddress(cluster().url()).setConnectionMinimumIdleSize(1);
    RedissonClient stock = Redisson.create(config);
    try (LockService locks = service()) {
      String name = "sku {7}/é " + newName();
      RLock plain = stock.getLock(name);
      try (Lease lease = take(locks, name)) {
        assertThat(plain.tryLock()).isFalse();
        assertThat(lease.isValid()).isTrue();
      }
      assertThat(plain.tryLock()).isTrue();
      CompletableFuture<Lease> waiter = queue(locks, name);
      plain.unlock();
      result(waiter).close();
    } finally {
      stock.shutdown(0, 2, TimeUnit.SECONDS);
    }
  }
}
