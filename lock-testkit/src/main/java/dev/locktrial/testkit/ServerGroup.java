package dev.locktrial.testkit;

import static java.util.stream.Collectors.joining;

import dev.locktrial.url.Address;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** What all topologies share: routes, and the order of steps in a failover and in healing. */
abstract class ServerGroup<S extends Server> implements Cluster {
  final Site site;
  final ServerOptions options;
  private final Set<ProxyRoute> routes = ConcurrentHashMap.newKeySet();

  ServerGroup(Site site, ServerOptions options) {
    this.site = site;
    this.options = options;
    site.onClose(() -> routes.forEach(Route::close));
  }

  abstract List<S> servers();

  /** The lock URL for a client that reaches each server at the given address. */
  abstract String url(Function<Node, Address> addresses);

  @Override
  public abstract S primary();

  @Override
  public abstract WatchedLink replication();

  /** Whether enough of the other servers are up to go on without this one. */
  abstract boolean canSpare(S primary);

  /** Returns once the others serve without a primary that has been killed or cut off. */
  abstract void replace(S lost);

  /** Returns once all servers, which are running and connected, are members in step. */
  abstract void awaitMembers();

  List<? extends Server> sentinels() {
    return List.of();
  }

  final List<Server> serversAndSentinels() {
    return Stream.<Server>concat(servers().stream(), sentinels().stream()).toList();
  }

  /** How a route leads to a server, given the route's port for each port that servers announce. */
  Upstream upstream(Server server, Map<Integer, Integer> routePorts) {
    return Upstream.plain(server.address());
  }

  void startStopped() {
    Server.startAll(servers());
  }

  @Override
  public String url() {
    return url(Node::address);
  }

  @Override
  public final Path caFile() {
    if (!options.tls()) {
      throw new IllegalStateException("There is no certificate without ServerOptions.withTls()");
    }
    return Tls.get().certificate;
  }

  @Override
  public final String version() {
    return site.awaitValue("a server to tell its version", () -> Optional.of(primary().version()));
  }

  @Override
  public final List<Node> nodes() {
    return List.copyOf(servers());
  }

  @Override
  public final Route openRoute() {
    synchronized (site) {
      site.requireOpen();
      ProxyRoute route = new ProxyRoute(this);
      routes.add(route);
      return route;
    }
  }

  /** A route that stays with this cluster when the others are moved. */
  final Route openOwnRoute() {
    Route route = new ProxyRoute(this);
    site.onClose(route::close);
    return route;
  }

  final void forget(ProxyRoute route) {
    routes.remove(route);
  }

  @Override
  public final void moveRoutesTo(Cluster replacement) {
    if (!(replacement instanceof ServerGroup<?> next)
        || !next.getClass().equals(getClass())
        || next.servers().size() != servers().size()
        || next.options.tls() != options.tls()) {
      throw new IllegalArgumentException(
          "The replacement must be a cluster of the same kind and size, with TLS if this has it");
    }
    next.site.requireOpen();
    List<ProxyRoute> moving = List.copyOf(routes);
    // All leave before any arrives, so that the two clusters never serve clients at the same time.
    moving.forEach(ProxyRoute::leaveCluster);
    next.routes.addAll(moving);
    moving.forEach(route -> route.leadTo(next));
  }

  @Override
  public boolean canFailOver() {
    return servers().size() > 1;
  }

  @Override
  public boolean canSplitBrain() {
    return canFailOver();
  }

  @Override
  public final synchronized Node failOver() {
    return failOver(primary());
  }

  @Override
  public synchronized Node failOver(Node primary) {
    if (!canFailOver()) {
      throw new UnsupportedOperationException("This cluster has too few nodes to fail over");
    }
    return depose(
        servers().stream()
            .filter(primary::equals)
            .findFirst()
            .orElseThrow(
                () -> new IllegalArgumentException(primary + " belongs to another cluster")),
        Server::kill);
  }

  @Override
  public final synchronized Node splitBrain() {
    if (!canSplitBrain()) {
      throw new UnsupportedOperationException(
          "This cluster has no peers to cut a primary off from");
    }
    return depose(primary(), primary -> primary.isolation.cut());
  }

  final S depose(S primary, Consumer<S> blow) {
    if (!canSpare(primary)) {
      throw new IllegalStateException(
          "Too few nodes are left to replace " + primary + ". Call heal() first.");
    }
    boolean lagging = replication().isBroken();
    if (lagging) {
      // Discards what was kept back. The survivors then need their links to each other.
      replication().cut();
    }
    blow.accept(primary);
    if (lagging) {
      replication().heal();
    }
    replace(primary);
    return primary;
  }

  @Override
  public final synchronized void heal() {
    servers().forEach(server -> server.isolation.heal());
    replication().heal();
    servers().forEach(Server::resume);
    startStopped();
    awaitMembers();
  }

  @Override
  public final void close() {
    site.close();
  }

  final List<S> reachable() {
    return servers().stream().filter(Server::isReachable).toList();
  }

  final List<S> reachableExcept(S server) {
    return reachable().stream().filter(other -> !other.equals(server)).toList();
  }

  static String list(List<? extends Node> nodes, Function<Node, Address> addresses) {
    return nodes.stream().map(addresses).map(Address::toString).collect(joining(","));
  }
}
