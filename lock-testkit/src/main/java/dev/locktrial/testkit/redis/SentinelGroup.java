package dev.locktrial.testkit.redis;

import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Redis master with two replicas, watched by three sentinels. */
public final class SentinelGroup extends ReplicatedRedis {
  private static final int SIZE = 3;
  private static final Pattern LINK_DOWN = Pattern.compile("master_link_down_since_seconds:(\\d+)");

  private final List<Sentinel> sentinels = new ArrayList<>();

  public SentinelGroup(ClusterContext context) throws IOException {
    super(context);
    for (int i = 1; i <= SIZE; i++) {
      servers.add(new Member("redis-" + i));
      sentinels.add(new Sentinel(context, i, sentinels, servers));
    }
    // In this order, because whoever finds a server absent waits a second before trying again.
    servers.getFirst().start();
    Server.startAll(servers);
    awaitReplicas(servers.getFirst());
    Server.startAll(sentinels);
    awaitMembers();
  }

  @Override
  protected List<Sentinel> sentinels() {
    return sentinels;
  }

  @Override
  protected String url(String addresses) {
    return "redis-sentinel://" + addresses + "/" + Sentinel.MASTER_NAME;
  }

  @Override
  public RedisMember primary() {
    return context.awaitValue("the sentinels to agree on a live master", this::agreedMaster);
  }

  @Override
  protected boolean canLose(RedisMember primary) {
    return !reachableExcept(primary).isEmpty();
  }

  @Override
  protected void replace(RedisMember lost) {
    for (RedisMember replica : reachableExcept(lost)) {
      context.await(replica + " to be fit for promotion", () -> keepEligible(replica, lost));
    }
    awaitReplicas(primary());
  }

  @Override
  protected void awaitMembers() {
    context.await(
        "the replicas to be in step and the sentinels to see them",
        () -> {
          Optional<RedisMember> master = agreedMaster();
          for (Sentinel sentinel : sentinels) {
            if (!sentinel.seesHealthyGroup()) {
              return false;
            }
          }
          return master.isPresent() && isFollowed(master.get());
        });
  }

  private void awaitReplicas(RedisMember master) {
    context.await("the replicas to follow " + master, () -> isFollowed(master));
  }

  private boolean isFollowed(RedisMember master) throws IOException {
    List<RedisMember> replicas = reachableExcept(master);
    for (RedisMember replica : replicas) {
      if (!replica.follows(master)) {
        return false;
      }
    }
    return master.isConfirmedBy(replicas.size());
  }

  private Optional<RedisMember> agreedMaster() throws IOException {
    int port = sentinels.getFirst().masterPort();
    for (Sentinel sentinel : sentinels) {
      if (sentinel.masterPort() != port || sentinel.isFailingOver()) {
        return Optional.empty();
      }
    }
    RedisMember master = announcing(port);
    return master.isReachable() && master.isMaster() ? Optional.of(master) : Optional.empty();
  }

  /**
   * Sentinel passes over a replica whose link has been down for ten times the down-after time.
   * Naming its master anew resets that clock and keeps its data.
   */
  private boolean keepEligible(RedisMember replica, RedisMember lost) throws IOException {
    Matcher down = LINK_DOWN.matcher(replica.replicationInfo());
    if (down.find() && Long.parseLong(down.group(1)) * 1_000 > 5L * Sentinel.DOWN_AFTER_MILLIS) {
      String port = Integer.toString(lost.announced().port());
      RedisProtocol.exchange(
          replica.address(),
          options,
          List.of(
              List.of("MULTI"),
              List.of("REPLICAOF", "NO", "ONE"),
              List.of("REPLICAOF", Port.HOST, port),
              List.of("EXEC")));
    }
    return true;
  }

  /**
   * Starts in the role that the sentinels expect, so a master that is back in time stays master.
   */
  private final class Member extends RedisMember {
    Member(String name) throws IOException {
      super(SentinelGroup.this.context, name, replication);
    }

    @Override
    List<String> role() throws IOException {
      Sentinel first = sentinels.getFirst();
      int master = first.isRunning() ? first.masterPort() : servers.getFirst().announced().port();
      List<String> lines = new ArrayList<>(super.role());
      if (master != announced().port()) {
        lines.add("replicaof " + Port.HOST + " " + master);
      }
      return lines;
    }
  }
}
