package dev.locktrial.jdbc;

import static dev.locktrial.testkit.contract.Locks.TERM;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.FaultContract;
import dev.locktrial.testkit.contract.Locks;
import dev.locktrial.testkit.contract.Scenario;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("servers")
class AdvisoryContractTest extends FaultContract {
  @Override
  protected Cluster startCluster() {
    return Clusters.postgres();
  }

  @Override
  protected String lockUrl(String clusterUrl) {
    return with("advisory:" + clusterUrl, "lease=2s");
  }

  @Override
  protected void assertNothingLeftWaiting() {
    eventually()
        .atMost(TERM.dividedBy(2))
        .until(() -> Sql.count(cluster(), "pg_locks where locktype = 'advisory'") == 0);
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  void heavyContentionWithAWaitOfOneMillisecondLeavesNoLockBehind() {
    try (LockService a = service();
        LockService b = service();
        LockService c = service()) {
      String name = newName();
      List<Future<Integer>> refusals = new ArrayList<>();
      for (LockService service : List.of(a, b, c)) {
        refusals.add(inBackground(() -> refusedAttempts(service.mutex(name))));
      }
      assertThat(refusals.stream().mapToInt(Locks::result).sum()).isPositive();
      assertNothingLeftWaiting();
    }
  }

  @Scenario
  void aNameThatIsANumberExcludesCodeThatLocksThatNumber() throws SQLException {
    try (LockService locks = service();
        Connection existing = DriverManager.getConnection(cluster().url());
        Statement statement = existing.createStatement()) {
      statement.execute("select pg_advisory_lock(-4711)");
      CompletableFuture<Lease> waiter = queue(locks, "-4711");
      statement.execute("select pg_advisory_unlock(-4711)");
      result(waiter).close();
    }
  }

  @Scenario
  void pastItsLimitOfLocksAServiceIsRefused() {
    try (LockService locks = ready(with(url(), "maxLocks=2"))) {
      Lease first = take(locks, newName());
      assertThat(take(locks, newName()).isValid()).isTrue();
      assertThatThrownBy(() -> isFree(locks, newName())).hasMessageContaining("maxLocks");
      first.close();
      assertThat(isFree(locks, newName())).isTrue();
    }
  }

  private static int refusedAttempts(DistributedLock lock) throws InterruptedException {
    int refused = 0;
    for (int i = 0; i < 150; i++) {
      Optional<Lease> lease = lock.tryAcquire(Duration.ofMillis(1));
      if (lease.isPresent()) {
        Thread.sleep(2);
        lease.get().close();
      } else {
        refused++;
      }
    }
    return refused;
  }
}
