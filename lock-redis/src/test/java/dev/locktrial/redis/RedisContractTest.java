package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.SHORT_TERM_AND_SIT_OUT;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.testkit.contract.FaultContract;
import dev.locktrial.testkit.contract.Locks;
import dev.locktrial.testkit.contract.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.parallel.ResourceLock;

class RedisContractTest extends FaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.redis();
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with(clusterUrl, SHORT_TERM_AND_SIT_OUT);
  }

  @Override
  protected void assertNothingLeftWaiting() {
    Node server = cluster().primary();
    // One channel for each open service, however many names it has waited for.
    assertThat((List<?>) RedisCommand.send(server, "PUBSUB", "CHANNELS")).hasSizeLessThan(3);
    eventually().until(() -> RedisCommand.send(server, "DBSIZE").equals(1L));
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  @EnabledForJreRange(min = JRE.JAVA_21)
  void tenThousandVirtualThreadsWaitWithoutPinningTheirCarriers() throws Exception {
    ExecutorService virtual =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    try (LockService locks = service()) {
      String name = newName();
      Lease held = take(locks, name);
      AtomicInteger started = new AtomicInteger();
      List<Future<?>> waiters = new ArrayList<>();
      for (int i = 0; i < 10_000; i++) {
        waiters.add(
            virtual.submit(
                () -> {
                  started.incrementAndGet();
                  take(locks, name).close();
                }));
      }
      eventually().until(() -> started.get() == 10_000);
      held.close();
      waiters.forEach(Locks::result);
    } finally {
      virtual.shutdownNow();
    }
  }
}
