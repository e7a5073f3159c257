package dev.locktrial.inventory.peer;

import static java.util.stream.Collectors.joining;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.ExponentialBackoffRetry;

/** Points Curator at the servers of a ZooKeeper lock URL. */
public final class CuratorPeer {
  private static final int DEFAULT_PORT = 2181;

  private CuratorPeer() {}

  /** With the retry policy of Curator's getting-started guide. */
  public static CuratorFrameworkFactory.Builder builder(LockUrl url) {
    return CuratorFrameworkFactory.builder()
        .connectString(
            url.addresses(DEFAULT_PORT).stream().map(Address::toString).collect(joining(",")))
        // Tracking would swap the URL's addresses, which may be proxies, for the servers' own.
        .ensembleTracker(false)
        .retryPolicy(new ExponentialBackoffRetry(1000, 3));
  }
}
