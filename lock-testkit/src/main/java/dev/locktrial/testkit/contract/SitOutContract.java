package dev.locktrial.testkit.contract;

import static dev.locktrial.testkit.contract.Locks.assertValidThroughout;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.testkit.contract.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Hazard;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Backup;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What a backend with the option {@code sitOut} must do when its store is replaced or restored. */
public abstract class SitOutContract {
  private static final String OPTIONS = "lease=3s&sitOut=3s";
  private static final String NAME = "phone";

  /** Starts new servers, whose URL names each of them. */
  protected abstract Cluster startCluster();

  @Scenario
  protected void anEmptyReplacementSitsOutHoweverLongItHasBeenUp() {
    try (Cluster replacement = startCluster();
        Cluster first = startCluster();
        Route route = first.openRoute();
        LockService holder = ready(with(route.url(), OPTIONS))) {
      Lease lease = take(holder, NAME);
      assertValidThroughout(lease, Duration.ofSeconds(2));
      route.cut();

      assertThat(Succession.of(lease, NAME, with(replacement.url(), OPTIONS)))
          .isEqualTo(Succession.ORDERLY);
      assertThat(holder.guarantees().exclusiveThrough()).contains(Hazard.REPLACEMENT);
    }
  }

  @Scenario
  protected void aHolderWhoseConnectionStillReachesTheOldServerFollowsTheAddress() {
    List<FaultProxy> addresses = new ArrayList<>();
    try (Cluster replacement = startCluster();
        Cluster first = startCluster()) {
      String url = with(first.url(), OPTIONS);
      for (Node node : first.nodes()) {
        FaultProxy address = FaultProxy.to(node.address());
        addresses.add(address);
        url = url.replace(node.address().toString(), address.address().toString());
      }
      try (LockService holder = ready(url)) {
        Lease lease = take(holder, NAME);
        for (int i = 0; i < addresses.size(); i++) {
          addresses.get(i).sendNewConnectionsTo(replacement.nodes().get(i).address());
        }

        assertThat(Succession.of(lease, NAME, url)).isEqualTo(Succession.ORDERLY);
      }
    } finally {
      addresses.forEach(FaultProxy::close);
    }
  }

  @Scenario
  protected void aServiceThatIsMovedToAServerThatWasUsedBeforeMakesItSitOut() {
    try (Cluster replacement = startCluster();
        Cluster first = startCluster();
        Route holderRoute = first.openRoute();
        Route rivalRoute = first.openRoute()) {
      LockService.connect(with(replacement.url(), "lease=3s&sitOut=0s")).close();
      try (LockService holder = ready(with(holderRoute.url(), OPTIONS));
          LockService rival = ready(with(rivalRoute.url(), OPTIONS))) {
        Lease lease = take(holder, NAME);
        holderRoute.cut();
        first.moveRoutesTo(replacement);

        assertThat(Succession.of(lease, NAME, rival)).isEqualTo(Succession.ORDERLY);
      }
    }
  }

  @Scenario
  protected void aRestoredStoreSitsOutAndItsTokensStillRise() {
    try (Cluster cluster = startCluster();
        Route route = cluster.openRoute();
        LockService holder = ready(with(route.url(), OPTIONS))) {
      Backup backup = cluster.backUp();
      IntStream.range(0, 100).forEach(n -> take(holder, NAME).close());
      Lease lease = take(holder, NAME);
      route.cut();
      backup.restore();

      assertThat(Succession.of(lease, NAME, with(cluster.url(), OPTIONS)))
          .isEqualTo(Succession.ORDERLY);
      assertThat(holder.guarantees().exclusiveThrough()).contains(Hazard.RESTORE);
    }
  }

  @Scenario
  protected void everyServiceThatConnectsToANewStoreCanLockAtOnce() {
    try (Cluster cluster = startCluster()) {
      long start = System.nanoTime();
      // This one creates the state, and does not wait.
      LockService.connect(with(cluster.url(), "lease=3s&sitOut=0s")).close();
      try (LockService locks = LockService.connect(with(cluster.url(), OPTIONS))) {
        assertThat(since(start)).isGreaterThan(Duration.ofMillis(2900));
        assertThat(isFree(locks, NAME)).isTrue();
      }
    }
  }

  @Scenario
  protected void aSitOutThatIsShorterThanALeaseInUseIsRefusedUntilThatClientHasGone() {
    try (Cluster cluster = startCluster()) {
      String tooShort = with(cluster.url(), "lease=500ms&sitOut=500ms");
      try (LockService longer = ready(with(cluster.url(), "lease=1s&sitOut=1s"))) {
        // Longer than one record of its lease is kept.
        assertValidThroughout(take(longer, NAME), Duration.ofSeconds(2));

        assertRefused(tooShort).contains("lease=1000ms", "sitOut=1000ms");
        ready(with(cluster.url(), "lease=500ms&sitOut=0s")).close();
      }
      eventually().ignoreExceptions().untilAsserted(() -> ready(tooShort).close());
    }
  }

  @Scenario
  protected void anIdleServiceLengthensItsSitOutToALeaseThatCameIntoUseLater() {
    try (Cluster replacement = startCluster();
        Cluster first = startCluster();
        Route holderRoute = first.openRoute();
        Route rivalRoute = first.openRoute();
        LockService rival = ready(with(rivalRoute.url(), "lease=1s&sitOut=1s"));
        LockService holder = ready(with(holderRoute.url(), "lease=5s&sitOut=5s"))) {
      Lease lease = take(holder, NAME);
      holderRoute.cut();
      first.moveRoutesTo(replacement);

      assertThat(Succession.of(lease, NAME, rival)).isEqualTo(Succession.ORDERLY);
    }
  }
}
