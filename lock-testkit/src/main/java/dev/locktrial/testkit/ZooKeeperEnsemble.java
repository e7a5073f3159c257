package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** ZooKeeper servers, each of which reaches each other one through proxies of its own. */
final class ZooKeeperEnsemble extends ServerGroup<ZooKeeperServer> {
  /** A new leader opens its quorum port at about the time that its followers connect. */
  private static final Duration LEADER_PATIENCE = Duration.ofSeconds(1);

  private final List<ZooKeeperServer> servers = new ArrayList<>();
  private final List<FaultProxy> quorumLinks = new ArrayList<>();

  private record Peer(int id, ZooKeeperServer server, Address quorum, Address election) {}

  ZooKeeperEnsemble(Site site, ServerOptions options, int size) throws IOException {
    super(site, options);
    for (int id = 1; id <= size; id++) {
      servers.add(new ZooKeeperServer(site, id, options, this::awaitRejoined));
    }
    if (size > 1) {
      wire();
    }
    Server.startAll(servers);
    awaitMembers();
  }

  @Override
  List<ZooKeeperServer> servers() {
    return servers;
  }

  @Override
  String url(Function<Node, Address> addresses) {
    return "zookeeper://" + list(servers, addresses);
  }

  @Override
  public ZooKeeperServer primary() {
    return servers.size() == 1 ? servers.get(0) : site.awaitValue("a leader", this::leader);
  }

  @Override
  public WatchedLink replication() {
    return new Links(quorumLinks);
  }

  /** All stand still while they are copied, as under a snapshot of their disks. */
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
  boolean canSpare(ZooKeeperServer primary) {
    return reachableExcept(primary).size() > servers.size() / 2;
  }

  @Override
  void replace(ZooKeeperServer lost) {
    awaitMembers();
  }

  @Override
  void awaitMembers() {
    site.await(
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
    site.await(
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
    return leaders.size() == 1 ? Optional.of(leaders.get(0)) : Optional.empty();
  }

  private void wire() {
    List<Peer> peers = new ArrayList<>();
    for (ZooKeeperServer server : servers) {
      Peer peer = new Peer(peers.size() + 1, server, site.reserveAddress(), site.reserveAddress());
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
    Tap isolation = new JoiningTap(from.server().isolation, to.server().isolation);
    // A caller names its own election address, and may be called back there, past the proxies.
    Tap callBack =
        new Tap() {
          @Override
          public byte[] request(byte[] bytes, Relay relay) {
            return new String(isolation.request(bytes, relay), ISO_8859_1)
                .replace(from.election().toString(), String.valueOf(electionProxies.get(from)))
                .getBytes(ISO_8859_1);
          }
        };
    FaultProxy election =
        site.own(new FaultProxy(Upstream.tapped(to.election(), () -> callBack, false)));
    FaultProxy quorum =
        site.own(
            new FaultProxy(
                Upstream.tapped(to.quorum(), () -> isolation, false)
                    .withPatience(LEADER_PATIENCE)));
    electionProxies.put(to, election.address());
    quorumLinks.add(quorum);
    from.server().addPeer(to.id(), quorum.address(), election.address());
  }
}
