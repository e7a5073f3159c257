package dev.locktrial.testkit.server;

import static java.util.stream.Collectors.joining;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.proxy.LinkGroup;
import dev.locktrial.testkit.proxy.SwitchableLink;
import dev.locktrial.testkit.proxy.Tls;
import dev.locktrial.testkit.proxy.Upstream;
import dev.locktrial.url.Address;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** What all topologies share: routes, and the order of steps in a failover and in healing. */
public abstract class ServerGroup<S extends Server> implements Cluster {
  public final ClusterContext context;
  protected final ServerOptions options;
  private final Set<ProxyRoute> routes = ConcurrentHashMap.newKeySet();

  /** The servers that hold data. A subclass adds them in its constructor. */
  protected final List<S> servers = new ArrayList<>();

  protected ServerGroup(ClusterContext context) {
    this.context = context;
    options = context.options;
    context.onClose(() -> routes.forEach(Route::close));
  }

  /** The lock URL, given the addresses that a client first connects to, with commas between. */
  protected abstract String url(String addresses);

  /** The lock URL for a client that reaches each server at the given address. */
  final String urlThrough(Function<Node, Address> addresses) {
    List<? extends Node> entries = sentinels().isEmpty() ? servers : sentinels();
    return url(entries.stream().map(addresses).map(Address::toString).collect(joining(",")));
  }

  @Override
  public abstract S primary();

  @Override
  public SwitchableLink replication() {
    return new LinkGroup(List.of());
  }

  /** Whether enough of the other servers are up to go on without this one. */
  protected abstract boolean canLose(S primary);

  /** Returns once the others serve without a primary that has been killed or cut off. */
  protected abstract void replace(S lost);

  /** Returns once all servers, which are running and connected, are members in step. */
  protected abstract void awaitMembers();

  protected List<? extends Server> sentinels() {
    return List.of();
  }

  final List<Server> serversAndSentinels() {
    return Stream.<Server>concat(servers.stream(), sentinels().stream()).toList();
  }

  /** How a route leads to a server, given the route's port for each port that servers announce. */
  protected Upstream upstream(Server server, Map<Integer, Integer> routePorts) {
    return Upstream.plain(server.address());
  }

  protected void startStopped() {
    Server.startAll(servers);
  }

  @Override
  public String url() {
    return urlThrough(Node::address);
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
    return context.awaitValue(
        "a server to tell its version", () -> Optional.of(primary().version()));
  }

  @Override
  public final List<Node> nodes() {
    return List.copyOf(servers);
  }

  @Override
  public final Route openRoute() {
    synchronized (context) {
      context.requireOpen();
      ProxyRoute route = new ProxyRoute(this);
      routes.add(route);
      return route;
    }
  }

  /** A route that stays with this cluster when the others are moved. */
  protected final Route openOwnRoute() {
    Route route = new ProxyRoute(this);
    context.onClose(route::close);
    return route;
  }

  final void forget(ProxyRoute route) {
    routes.remove(route);
  }

  @Override
  public final void moveRoutesTo(Cluster replacement) {
    if (!(replacement instanceof ServerGroup<?> next)
        || !next.getClass().equals(getClass())
        || next.servers.size() != servers.size()
        || next.options.tls() != options.tls()) {
      throw new IllegalArgumentException(
          "The replacement must be a cluster of the same kind and size, with TLS if this has it");
    }
    next.context.requireOpen();
    List<ProxyRoute> moving = List.copyOf(routes);
    // All leave before any arrives, so that the two clusters never serve clients at the same time.
    moving.forEach(ProxyRoute::leaveCluster);
    next.routes.addAll(moving);
    moving.forEach(route -> route.leadTo(next));
  }

  @Override
  public boolean canFailOver() {
    return servers.size() > 1;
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
    return removePrimary(
        servers.stream()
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
    return removePrimary(primary(), primary -> primary.isolation.cut());
  }

  protected final S removePrimary(S primary, Consumer<S> fault) {
    if (!canLose(primary)) {
      throw new IllegalStateException(
          "Too few nodes are left to replace " + primary + ". Call heal() first.");
    }
    boolean lagging = replication().isBroken();
    if (lagging) {
      // Discards what was kept back. The survivors then need their links to each other.
      replication().cut();
    }
    fault.accept(primary);
    if (lagging) {
      replication().heal();
    }
    replace(primary);
    return primary;
  }

  @Override
  public final synchronized void heal() {
    servers.forEach(server -> server.isolation.heal());
    replication().heal();
    servers.forEach(Server::resume);
    startStopped();
    awaitMembers();
  }

  @Override
  public final void close() {
    context.close();
  }

  protected final List<S> reachable() {
    return servers.stream().filter(Server::isReachable).toList();
  }

  protected final List<S> reachableExcept(S server) {
    return reachable().stream().filter(other -> !other.equals(server)).toList();
  }
}
