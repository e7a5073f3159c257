package dev.locktrial.trial.bench;

import dev.locktrial.inventory.peer.CuratorPeer;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import dev.locktrial.zookeeper.ZooKeeperBackend;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.utils.ZKPaths;

/** A ZooKeeper ensemble. */
final class ZooKeeperKind implements StoreKind {
  @Override
  public String name() {
    return "zookeeper";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("zookeeper");
  }

  @Override
  public String start(Closer closer) {
    return closer.add(Clusters.zooKeeper()).url();
  }

  @Override
  public List<Contender> contenders() {
    return Stream.concat(
            Ours.everyInterface(
                "zookeeper",
                new ZooKeeperBackend(),
                venue -> Ours.at(venue.url() + "/" + venue.prefix() + "/ours", venue)),
            Stream.of(
                Contender.peer("stock-curator", ZooKeeperKind::curator)
                    .inKinds(TrialKind.values())))
        .toList();
  }

  @Override
  public List<Address> proxiable(LockUrl url) {
    return url.addresses(2181);
  }

  @Override
  public void check(LockUrl url) {
    if (!url.options().isEmpty()) {
      throw new IllegalArgumentException("bench takes no credentials or options for ZooKeeper");
    }
  }

  @Override
  public void cleanUp(Venue venue) throws Exception {
    try (CuratorFramework client = CuratorPeer.builder(venue.url()).build()) {
      client.start();
      client.delete().quietly().deletingChildrenIfNeeded().forPath(root(venue));
    }
  }

  private static Client curator(Venue venue) {
    CuratorFramework client = CuratorPeer.builder(venue.url()).build();
    client.start();
    return CuratorKinds.open(client, root(venue) + "/curator/", venue.lockKind());
  }

  private static String root(Venue venue) {
    return ZKPaths.makePath(venue.url().path(), venue.prefix());
  }
}
