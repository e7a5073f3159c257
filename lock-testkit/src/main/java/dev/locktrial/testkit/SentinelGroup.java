package dev.locktrial.testkit;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Redis master with two replicas, watched by three sentinels. */
final class SentinelGroup extends ReplicatedRedis {
  private static final int SIZE = 3;
  private static final Pattern LINK_DOWN = Pattern.compile("master_link_down_since_seconds:(\\d+)");

  private final List<Sentinel> sentinels = new ArrayList<>();

  SentinelGroup(Site site, ServerOptions options) throws IOException {
    super(site, options);
    for (int i = 1; i <= SIZE; i++) {
      members.add(new Member("redis-" + i));
      sentinels.add(new Sentinel(site, options, i, sentinels, members));
    }
    // In this order, because whoever finds a server absent waits a second before trying again.
    members.get(0).start();
    Server.startAll(members);
    awaitReplicas(members.get(0));
    Server.startAll(sentinels);
    awaitMembers();
  }

  @Override
  List<Sentinel> sentinels() {
    return sentinels;
  }

  @Override
  String url(Function<Node, Address> addresses) {
    return "redis-sentinel://" + list(sentinels, addresses) + "/" + Sentinel.MASTER_NAME;
  }

  @Override
  public RedisMember primary() {
    return site.awaitValue("the sentinels to agree on a live master", this::agreedMaster);
  }

  @Override
  boolean canSpare(RedisMember primary) {
    return !reachableExcept(primary).isEmpty();
  }

  @Override
  void replace(RedisMember lost) {
    for (RedisMember replica : reachableExcept(lost)) {
      site.await(replica + " to be fit for promotion", () -> keepEligible(replica, lost));
    }
    awaitReplicas(primary());
  }

  @Override
  void awaitMembers() {
    site.await(
        "the replicas to be in step and the sentinels to see them",
        () -> {
          Optional<RedisMember> master = agreedMaster();
          for (Sentinel sentinel : sentinels) {
            if (!sentinel.seesAllWell()) {
              return false;
            }
          }
          return master.isPresent() && isFollowed(master.get());
        });
  }

  private void awaitReplicas(RedisMember master) {
    site.await("the replicas to follow " + master, () -> isFollowed(master));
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
    int port = sentinels.get(0).masterPort();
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
      RedisCommand.exchange(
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
      super(SentinelGroup.this.site, name, SentinelGroup.this.options, replication);
    }

    @Override
    List<String> role() throws IOException {
      Sentinel first = sentinels.get(0);
      int master = first.isRunning() ? first.masterPort() : members.get(0).announced().port();
      List<String> lines = new ArrayList<>(super.role());
      if (master != announced().port()) {
        lines.add("replicaof " + Port.HOST + " " + master);
      }
      return lines;
    }
  }
}
