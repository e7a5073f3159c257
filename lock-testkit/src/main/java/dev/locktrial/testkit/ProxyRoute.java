package dev.locktrial.testkit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A route made of one {@link FaultProxy} for each server. */
final class ProxyRoute implements Route {
  private final Map<Node, FaultProxy> proxies = new LinkedHashMap<>();
  private final List<FaultProxy> sentinels;
  private final Links all;
  private final String url;
  private final Consumer<Route> onClose;

  ProxyRoute(ServerGroup<?> cluster, Consumer<Route> onClose) {
    this.onClose = onClose;
    Map<Integer, Integer> ownPorts = new ConcurrentHashMap<>();
    Stream.concat(cluster.servers().stream(), cluster.sentinels().stream())
        .forEach(
            server -> {
              FaultProxy proxy = new FaultProxy(cluster.upstream(server, ownPorts));
              proxies.put(server, proxy);
              ownPorts.put(server.address().port(), proxy.address().port());
              ownPorts.put(server.announced().port(), proxy.address().port());
            });
    sentinels = cluster.sentinels().stream().map(this::to).toList();
    all = new Links(List.copyOf(proxies.values()));
    url = cluster.url(node -> to(node).address());
  }

  @Override
  public String url() {
    return url;
  }

  @Override
  public FaultProxy to(Node node) {
    FaultProxy proxy = proxies.get(node);
    if (proxy == null) {
      throw new IllegalArgumentException(node + " belongs to another cluster");
    }
    return proxy;
  }

  @Override
  public Link toSentinels() {
    return new Links(sentinels);
  }

  @Override
  public int connections() {
    return proxies.values().stream().mapToInt(FaultProxy::connections).sum();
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
    proxies.values().forEach(FaultProxy::close);
    onClose.accept(this);
  }
}
