package dev.locktrial.testkit.redis;

import dev.locktrial.testkit.Backup;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.FileBackup;
import dev.locktrial.testkit.server.Server;
import dev.locktrial.testkit.server.ServerGroup;
import java.io.IOException;

/** Redis servers that know nothing of each other: one alone, or the nodes of a RedLock. */
public final class IndependentRedis extends ServerGroup<RedisServer> {
  private final String scheme;

  public IndependentRedis(ClusterContext context, String scheme, int size) throws IOException {
    super(context);
    this.scheme = scheme;
    for (int i = 1; i <= size; i++) {
      servers.add(new RedisServer(context, "redis-" + i));
    }
    Server.startAll(servers);
  }

  @Override
  protected String url(String addresses) {
    return scheme + "://" + addresses;
  }

  @Override
  public RedisServer primary() {
    return servers.stream().filter(Server::isRunning).findFirst().orElse(servers.getFirst());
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
  public synchronized Backup backUp() {
    return new FileBackup<>(this);
  }

  /** Any node may be killed, because a test may want to leave the client without a quorum. */
  @Override
  protected boolean canLose(RedisServer primary) {
    return true;
  }

  @Override
  protected void replace(RedisServer lost) {}

  @Override
  protected void awaitMembers() {}
}
