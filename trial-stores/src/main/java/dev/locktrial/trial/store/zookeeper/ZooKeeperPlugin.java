package dev.locktrial.trial.store.zookeeper;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.contender.BenchStore;
import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Contender;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.StorePlugin;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import dev.locktrial.zookeeper.ZooKeeperBackend;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.utils.ZKPaths;

/** A ZooKeeper ensemble. */
public final class ZooKeeperPlugin implements StorePlugin, BenchStore {
  @Override
  public List<Subject> subjects() {
    return List.of(
        Subject.backend("zookeeper", Servers.ZOOKEEPER),
        Subject.library("stock-curator", Servers.ZOOKEEPER, CuratorLocks::openForTrial)
            .inUsualRun());
  }

  @Override
  public Map<Servers, Function<Deployment, Cluster>> clusters() {
    return Map.of(Servers.ZOOKEEPER, deployment -> Clusters.zooKeeper(deployment.serverOptions()));
  }

  @Override
  public Map<String, Class<?>> libraries() {
    return Map.of("Curator", CuratorFramework.class);
  }

  @Override
  public String name() {
    return "zookeeper";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("zookeeper");
  }

  @Override
  public Cluster startForBenchmark() {
    return Clusters.zooKeeper();
  }

  @Override
  public List<OwnBackend> backends() {
    return List.of(
        new OwnBackend(
            "zookeeper",
            new ZooKeeperBackend(),
            target -> target.service(target.url() + "/" + target.prefix() + "/ours")));
  }

  @Override
  public List<Contender> peers() {
    return List.of(
        Contender.peer(
                "stock-curator",
                target -> CuratorLocks.openForBenchmark(target, root(target) + "/curator/"))
            .inKinds(TrialKind.values()));
  }

  @Override
  public List<Address> proxiable(LockUrl url) {
    return url.addresses(CuratorLocks.DEFAULT_PORT);
  }

  @Override
  public void check(LockUrl url) {
    if (!url.options().isEmpty()) {
      throw new IllegalArgumentException("bench takes no credentials or options for ZooKeeper");
    }
  }

  @Override
  public void cleanUp(BenchTarget target) throws Exception {
    try (CuratorFramework client = CuratorLocks.builder(target.url()).build()) {
      client.start();
      client.delete().quietly().deletingChildrenIfNeeded().forPath(root(target));
    }
  }

  private static String root(BenchTarget target) {
    return ZKPaths.makePath(target.url().path(), target.prefix());
  }
}
