package dev.locktrial.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What Sentinel and Cluster share: members behind fronts, whose addresses a route must rewrite. */
abstract class ReplicatedRedis extends ServerGroup<RedisMember> {
  final Valve replication = new Valve();
  final List<RedisMember> members = new ArrayList<>();

  // Without a route, clients would be sent to the fronts and be cut off along with the peers.
  private final Once<Route> unbroken = new Once<>(this::openOwnRoute);

  ReplicatedRedis(Site site, ServerOptions options) {
    super(site, options);
  }

  @Override
  final List<RedisMember> servers() {
    return members;
  }

  @Override
  public final String url() {
    return unbroken.get().url();
  }

  @Override
  public final WatchedLink replication() {
    return replication;
  }

  @Override
  public final synchronized Backup backUp() {
    return new FileBackup<>(this);
  }

  @Override
  final Upstream upstream(Server server, Map<Integer, Integer> routePorts) {
    return Upstream.tapped(server.address(), () -> new AddressRewriter(routePorts), options.tls());
  }

  final RedisMember announcing(long port) {
    return members.stream()
        .filter(member -> member.announced().port() == port)
        .findFirst()
        .orElseThrow();
  }
}
