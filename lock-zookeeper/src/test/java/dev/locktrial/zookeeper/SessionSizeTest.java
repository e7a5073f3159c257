package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.zookeeper.Operator.withNoSitOut;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class SessionSizeTest {
  @Test
  void aServiceIsRefusedBeforeItsSessionGrowsTooLargeForTheEnsembleToEnd() {
    String longName = "x".repeat(180);
    try (Cluster ensemble = Clusters.zooKeeper();
        LockService other = ready(withNoSitOut(ensemble.url()));
        Route route = ensemble.openRoute();
        LockService greedy = ready(withNoSitOut(route.url()))) {
      // Without the limit these paths take over 2 MB, which no follower would read.
      List<CompletableFuture<Lease>> asked = new ArrayList<>();
      while (asked.size() < 9000) {
        for (int i = 0; i < 100; i++) {
          asked.add(greedy.mutex(longName + asked.size()).acquireAsync(Duration.ZERO));
        }
        asked
            .subList(asked.size() - 100, asked.size())
            .forEach(one -> one.exceptionally(refused -> null).join());
      }
      assertThatThrownBy(asked.get(asked.size() - 1)::join).hasMessageContaining("maxSessionBytes");
      asked.get(1).join().close();
      assertThat(isFree(greedy, longName + 1)).isTrue();

      route.cut();
      take(other, longName + 0).close();
    }
  }
}
