package dev.locktrial.testkit.redis;

import static java.util.Objects.requireNonNull;

import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.ShardedCluster;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A Redis Cluster of three shards, each with a master and a replica. */
public final class RedisCluster extends ReplicatedRedis implements ShardedCluster {
  private static final int SHARDS = 3;
  private static final int SLOTS = 16_384;

  private record SlotRange(long first, long last, RedisMember master) {}

  public RedisCluster(ClusterContext context) throws IOException {
    super(context);
    List<RedisClusterNode> nodes = new ArrayList<>();
    for (int i = 1; i <= 2 * SHARDS; i++) {
      nodes.add(new RedisClusterNode(context, "redis-" + i, replication, nodes));
    }
    servers.addAll(nodes);
    for (RedisClusterNode node : nodes) {
      Files.writeString(node.directory.resolve("nodes.conf"), layout(nodes, node));
    }
    Server.startAll(servers.subList(0, SHARDS));
    Server.startAll(servers);
    awaitMembers();
  }

  @Override
  protected String url(String addresses) {
    return "redis-cluster://" + addresses;
  }

  @Override
  public RedisMember primary() {
    return context.awaitValue(
        "the nodes to agree on a live master",
        () -> {
          List<RedisMember> masters = agreedMasters();
          return reachable().stream().filter(masters::contains).findFirst();
        });
  }

  @Override
  public Node masterOf(String key) {
    return context.awaitValue(
        "the nodes to agree on a live master of " + key,
        () -> {
          List<SlotRange> ranges = agreedSlots();
          if (ranges.isEmpty()) {
            return Optional.empty();
          }
          long slot = Long.parseLong(reachable().get(0).text("CLUSTER", "KEYSLOT", key));
          return ranges.stream()
              .filter(range -> range.first() <= slot && slot <= range.last())
              .map(SlotRange::master)
              .filter(Server::isReachable)
              .findFirst();
        });
  }

  @Override
  public synchronized Node failOver(Node master) {
    RedisMember member =
        awaitMasters().stream()
            .filter(master::equals)
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(master + " is not one of the masters"));
    return removePrimary(member, Server::kill);
  }

  /** Its replica needs the votes of both other masters. */
  @Override
  protected boolean canLose(RedisMember primary) {
    return partner(primary).isReachable()
        && awaitMasters().stream()
            .allMatch(master -> master.equals(primary) || master.isReachable());
  }

  @Override
  protected void replace(RedisMember lost) {
    context.await("the replica of " + lost + " to take over", this::isServing);
  }

  @Override
  protected void awaitMembers() {
    context.await(
        "every shard to have a replica in step",
        () -> {
          for (RedisMember master : agreedMasters()) {
            if (!partner(master).follows(master) || !master.isConfirmedBy(1)) {
              return false;
            }
          }
          for (RedisMember member : servers) {
            String view = member.text("CLUSTER", "NODES");
            if (view.contains("fail")
                || view.contains("disconnected")
                || view.lines().filter(line -> line.contains("slave")).count() != SHARDS) {
              return false;
            }
          }
          return isServing();
        });
  }

  private boolean isServing() throws IOException {
    for (RedisMember member : reachable()) {
      if (!member.text("CLUSTER", "INFO").contains("cluster_state:ok")) {
        return false;
      }
    }
    List<RedisMember> masters = agreedMasters();
    return !masters.isEmpty() && masters.stream().allMatch(Server::isReachable);
  }

  private RedisMember partner(RedisMember member) {
    return servers.get((servers.indexOf(member) + SHARDS) % servers.size());
  }

  private List<RedisMember> awaitMasters() {
    return context.awaitValue(
        "the nodes to agree on the masters",
        () -> Optional.of(agreedMasters()).filter(masters -> !masters.isEmpty()));
  }

  private List<RedisMember> agreedMasters() throws IOException {
    return agreedSlots().stream().map(SlotRange::master).toList();
  }

  /** Empty while the reachable nodes disagree. */
  private List<SlotRange> agreedSlots() throws IOException {
    Set<List<SlotRange>> views = new HashSet<>();
    for (RedisMember member : reachable()) {
      views.add(
          ((List<?>) requireNonNull(member.call("CLUSTER", "SLOTS")))
              .stream().map(range -> slotRange((List<?>) range)).toList());
    }
    return views.size() == 1 ? views.iterator().next() : List.of();
  }

  private SlotRange slotRange(List<?> reply) {
    List<?> master = (List<?>) reply.get(2);
    return new SlotRange(
        (Long) reply.get(0), (Long) reply.get(1), announcing((Long) master.get(1)));
  }

  /** The nodes.conf of a finished cluster. It saves the seconds that nodes take to meet. */
  private static String layout(List<RedisClusterNode> nodes, RedisClusterNode self) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < nodes.size(); i++) {
      int shard = i % SHARDS;
      String role = i < SHARDS ? "master -" : "slave " + nodes.get(shard).id();
      String slots =
          i < SHARDS ? " " + SLOTS * shard / SHARDS + "-" + (SLOTS * (shard + 1) / SHARDS - 1) : "";
      String myself = nodes.get(i).equals(self) ? "myself," : "";
      text.append(
          "%s %s%s 0 0 %s connected%s\n"
              .formatted(nodes.get(i).idAndAddress(), myself, role, shard + 1, slots));
    }
    return text + "vars currentEpoch " + SHARDS + " lastVoteEpoch 0\n";
  }
}
