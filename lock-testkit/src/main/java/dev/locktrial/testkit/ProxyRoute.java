package dev.locktrial.testkit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A route made of one {@link FaultProxy} for each server. */
final class ProxyRoute implements Route {
  private final List<FaultProxy> proxies = new ArrayList<>();
  private final List<FaultProxy> sentinels;
  private final Links all;
  private final String url;
  private volatile ServerGroup<?> cluster;

  ProxyRoute(ServerGroup<?> cluster) {
    this.cluster = cluster;
    Map<Integer, Integer> ownPorts = new ConcurrentHashMap<>();
    for (Server server : cluster.serversAndSentinels()) {
      proxies.add(new FaultProxy(cluster.upstream(server, ownPorts)));
    }
    ownPorts.putAll(ownPorts());
    sentinels = cluster.sentinels().stream().map(this::to).toList();
    all = new Links(proxies);
    url = cluster.url(node -> to(node).address());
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
    return new Links(sentinels);
  }

  @Override
  public int connections() {
    return proxies.stream().mapToInt(FaultProxy::connections).sum();
  }

  @Override
  public void blackHole() {
    all.blackHole();
  }

  @Override
  public void holdReplies() {
    all.holdReplies();
  }

  @Override
  public void cut() {
    all.cut();
  }

  @Override
  public boolean isHoldingBytes() {
    return all.isHoldingBytes();
  }

  @Override
  public void awaitHeldBytes() {
    all.awaitHeldBytes();
  }

  @Override
  public void heal() {
    all.heal();
  }

  @Override
  public void close() {
    proxies.forEach(FaultProxy::close);
    cluster.forget(this);
  }
}
