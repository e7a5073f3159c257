package dev.locktrial.testkit;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Redis servers that know nothing of each other: one alone, or the nodes of a RedLock. */
final class IndependentRedis extends ServerGroup<RedisServer> {
  private final String scheme;
  private final List<RedisServer> servers = new ArrayList<>();

  IndependentRedis(Site site, ServerOptions options, String scheme, int size) throws IOException {
    super(site, options);
    this.scheme = scheme;
    for (int i = 1; i <= size; i++) {
      servers.add(new RedisServer(site, "redis-" + i, options));
    }
    Server.startAll(servers);
  }

  @Override
  List<RedisServer> servers() {
    return servers;
  }

  @Override
  String url(Function<Node, Address> addresses) {
    return scheme + "://" + list(servers, addresses);
  }

  @Override
  public RedisServer primary() {
    return servers.stream().filter(Server::isRunning).findFirst().orElse(servers.get(0));
  }

  @Override
  public boolean canFailOver() {
    return servers.size() > 2;
  }

  @Override
  public boolean canSplitBrain() {
    return false;
  }

  @Override
  public WatchedLink replication() {
    return Links.NONE;
  }

  @Override
  public synchronized Backup backUp() {
    return new FileBackup<>(this);
  }

  /** The quorum is the client's business, and a test may mean to take it away. */
  @Override
  boolean canSpare(RedisServer primary) {
    return true;
  }

  @Override
  void replace(RedisServer lost) {}

  @Override
  void awaitMembers() {}
}
