package dev.locktrial.testkit.zookeeper;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.locktrial.testkit.Backup;
import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.proxy.Interceptor;
import dev.locktrial.testkit.proxy.LinkGroup;
import dev.locktrial.testkit.proxy.SwitchableLink;
import dev.locktrial.testkit.proxy.Upstream;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.FileBackup;
import dev.locktrial.testkit.server.Server;
import dev.locktrial.testkit.server.ServerGroup;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** ZooKeeper servers, each of which reaches each other one through proxies of its own. */
public final class ZooKeeperEnsemble extends ServerGroup<ZooKeeperServer> {
  /** A new leader opens its quorum port at about the time that its followers connect. */
  private static final Duration RETRY_QUORUM_PORT = Duration.ofSeconds(1);

  private final List<FaultProxy> quorumLinks = new ArrayList<>();

  private record Peer(int id, ZooKeeperServer server, Address quorum, Address election) {}

  public ZooKeeperEnsemble(ClusterContext context, int size) throws IOException {
    super(context);
    for (int id = 1; id <= size; id++) {
      servers.add(new ZooKeeperServer(context, id, this::awaitRejoined));
    }
    if (size > 1) {
      connectPeers();
    }
    Server.startAll(servers);
    awaitMembers();
  }

  @Override
  protected String url(String addresses) {
    return "zookeeper://" + addresses;
  }

  @Override
  public ZooKeeperServer primary() {
    return servers.size() == 1 ? servers.getFirst() : context.awaitValue("a leader", this::leader);
  }

  @Override
  public SwitchableLink replication() {
    return new LinkGroup(quorumLinks);
  }

  /** All servers are paused during the copy, so that it shows one moment. */
  @Override
  public synchronized Backup backUp() {
    try {
      servers.forEach(Server::pause);
      return new FileBackup<>(this);
    } finally {
      servers.forEach(Server::resume);
    }
  }

  @Override
  protected boolean canLose(ZooKeeperServer primary) {
    return reachableExcept(primary).size() > servers.size() / 2;
  }

  @Override
  protected void replace(ZooKeeperServer lost) {
    awaitMembers();
  }

  @Override
  protected void awaitMembers() {
    context.await(
        "a leader that all reachable servers follow",
        () -> {
          for (ZooKeeperServer server : reachable()) {
            if (server.mode().isEmpty()) {
              return false;
            }
          }
          return servers.size() == 1 || leader().isPresent();
        });
  }

  private void awaitRejoined(ZooKeeperServer server) {
    context.await(
        server + " to serve",
        () ->
            !server.isReachable()
                || reachable().size() <= servers.size() / 2
                || replication().isBroken()
                || !server.mode().isEmpty());
  }

  /** Empty also while a leader that was paused has yet to learn of its successor. */
  private Optional<ZooKeeperServer> leader() throws IOException {
    List<ZooKeeperServer> leaders = new ArrayList<>();
    for (ZooKeeperServer server : reachable()) {
      if (server.mode().equals("leader")) {
        leaders.add(server);
      }
    }
    return leaders.size() == 1 ? Optional.of(leaders.getFirst()) : Optional.empty();
  }

  private void connectPeers() {
    List<Peer> peers = new ArrayList<>();
    for (ZooKeeperServer server : servers) {
      Peer peer =
          new Peer(peers.size() + 1, server, context.reserveAddress(), context.reserveAddress());
      server.addPeer(peer.id(), peer.quorum(), peer.election());
      for (Peer earlier : peers) {
        Map<Peer, Address> electionProxies = new ConcurrentHashMap<>();
        connect(peer, earlier, electionProxies);
        connect(earlier, peer, electionProxies);
      }
      peers.add(peer);
    }
  }

  /** The map gives the proxy by which each of the two is reached from the other. */
  private void connect(Peer from, Peer to, Map<Peer, Address> electionProxies) {
    Interceptor isolation = Interceptor.joining(from.server().isolation, to.server().isolation);
    // A server sends its own election address, and may be called back there. That would bypass the
    // proxies, so the address is replaced with that of the proxy.
    Interceptor callBack =
        (bytes, connection) ->
            new String(isolation.request(bytes, connection), ISO_8859_1)
                .replace(from.election().toString(), String.valueOf(electionProxies.get(from)))
                .getBytes(ISO_8859_1);
    FaultProxy election =
        context.newProxy(Upstream.intercepted(to.election(), () -> callBack, false));
    FaultProxy quorum =
        context.newProxy(
            new Upstream(to.quorum(), () -> isolation, false, RETRY_QUORUM_PORT, Duration.ZERO));
    electionProxies.put(to, election.address());
    quorumLinks.add(quorum);
    from.server().addPeer(to.id(), quorum.address(), election.address());
  }
}
