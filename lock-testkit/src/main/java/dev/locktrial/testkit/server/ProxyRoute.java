package dev.locktrial.testkit.server;

import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Link;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.proxy.LinkGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A route made of one {@link FaultProxy} for each server. */
final class ProxyRoute extends LinkGroup implements Route {
  private final List<FaultProxy> proxies;
  private final String url;
  private volatile ServerGroup<?> cluster;

  ProxyRoute(ServerGroup<?> cluster) {
    // The proxies need the map before their own ports are known, so it is filled afterwards.
    Map<Integer, Integer> ownPorts = new ConcurrentHashMap<>();
    List<FaultProxy> opened = new ArrayList<>();
    for (Server server : cluster.serversAndSentinels()) {
      opened.add(new FaultProxy(cluster.upstream(server, ownPorts)));
    }
    super(opened);
    this.cluster = cluster;
    proxies = opened;
    ownPorts.putAll(ownPorts());
    url = cluster.urlThrough(node -> to(node).address());
  }

  /** Leads nowhere until {@link #leadTo}. */
  void leaveCluster() {
    proxies.forEach(FaultProxy::leaveTarget);
    cluster.forget(this);
  }

  void leadTo(ServerGroup<?> replacement) {
    cluster = replacement;
    Map<Integer, Integer> ownPorts = ownPorts();
    for (Server server : replacement.serversAndSentinels()) {
      to(server).leadTo(replacement.upstream(server, ownPorts));
    }
  }

  /** This route's port for each port that a server may announce. */
  private Map<Integer, Integer> ownPorts() {
    Map<Integer, Integer> ports = new HashMap<>();
    for (Server server : cluster.serversAndSentinels()) {
      ports.put(server.address().port(), to(server).address().port());
      ports.put(server.announced().port(), to(server).address().port());
    }
    return ports;
  }

  @Override
  public String url() {
    return url;
  }

  @Override
  public FaultProxy to(Node node) {
    int index = cluster.serversAndSentinels().indexOf(node);
    if (index < 0) {
      throw new IllegalArgumentException(node + " belongs to another cluster");
    }
    return proxies.get(index);
  }

  @Override
  public Link toSentinels() {
    return new LinkGroup(cluster.sentinels().stream().map(this::to).toList());
  }

  @Override
  public int connections() {
    return proxies.stream().mapToInt(FaultProxy::connections).sum();
  }

  @Override
  public void close() {
    proxies.forEach(FaultProxy::close);
    cluster.forget(this);
  }
}
