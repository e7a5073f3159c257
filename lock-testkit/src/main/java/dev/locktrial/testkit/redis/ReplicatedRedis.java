package dev.locktrial.testkit.redis;

import dev.locktrial.testkit.Backup;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.process.Lazy;
import dev.locktrial.testkit.proxy.FaultSwitch;
import dev.locktrial.testkit.proxy.SwitchableLink;
import dev.locktrial.testkit.proxy.Upstream;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.FileBackup;
import dev.locktrial.testkit.server.Server;
import dev.locktrial.testkit.server.ServerGroup;
import java.util.Map;

/** What Sentinel and Cluster share: servers that announce addresses, which a route rewrites. */
abstract class ReplicatedRedis extends ServerGroup<RedisMember> {
  final FaultSwitch replication = new FaultSwitch();

  // Servers announce the proxies that their peers use. A client that followed those addresses would
  // be cut off along with the peers, so even url() goes through a route.
  private final Lazy<Route> unbroken = new Lazy<>(this::openOwnRoute);

  ReplicatedRedis(ClusterContext context) {
    super(context);
  }

  @Override
  public final String url() {
    return unbroken.get().url();
  }

  @Override
  public final SwitchableLink replication() {
    return replication;
  }

  @Override
  public final synchronized Backup backUp() {
    return new FileBackup<>(this);
  }

  @Override
  protected final Upstream upstream(Server server, Map<Integer, Integer> routePorts) {
    return Upstream.intercepted(
        server.address(), () -> new AddressRewriter(routePorts), options.tls());
  }

  final RedisMember announcing(long port) {
    return servers.stream()
        .filter(member -> member.announced().port() == port)
        .findFirst()
        .orElseThrow();
  }
}
