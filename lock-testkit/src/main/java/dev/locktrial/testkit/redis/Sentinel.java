package dev.locktrial.testkit.redis;

import static java.util.Objects.requireNonNull;

import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A Redis Sentinel, set up so that a failover is dependable on a loaded machine. Any sentinel
 * votes, but only the first starts a failover, so a vote is never split.
 */
public final class Sentinel extends RedisServer {
  public static final String MASTER_NAME = "master-name";
  static final int DOWN_AFTER_MILLIS = 2_000;

  private static final int FAILOVER_TIMEOUT_MILLIS = 3_000;

  private final int rank;
  private final List<Sentinel> sentinels;
  private final List<? extends RedisMember> members;

  /** The first of the members is the master. The list of sentinels is read at the start. */
  Sentinel(
      ClusterContext context,
      int rank,
      List<Sentinel> sentinels,
      List<? extends RedisMember> members)
      throws IOException {
    super(context, "sentinel-" + rank);
    this.rank = rank;
    this.sentinels = sentinels;
    this.members = members;
  }

  /** Names all replicas and sentinels, which would take seconds to discover. */
  @Override
  List<String> configuration() {
    int quorum = rank == 1 ? sentinels.size() / 2 + 1 : sentinels.size() + 1;
    List<String> lines = new ArrayList<>();
    lines.add("sentinel myid " + id());
    lines.add(line("monitor", hostAndPort(members.getFirst()) + " " + quorum));
    lines.add(line("down-after-milliseconds", DOWN_AFTER_MILLIS));
    lines.add(line("failover-timeout", FAILOVER_TIMEOUT_MILLIS));
    lines.add(line("parallel-syncs", members.size()));
    options.password().ifPresent(password -> lines.add(line("auth-pass", quote(password))));
    members.stream()
        .skip(1)
        .forEach(replica -> lines.add(line("known-replica", hostAndPort(replica))));
    sentinels.stream()
        .filter(other -> other.rank != rank)
        .forEach(other -> lines.add(line("known-sentinel", hostAndPort(other) + " " + other.id())));
    return lines;
  }

  @Override
  List<String> arguments() {
    return List.of("--sentinel");
  }

  /**
   * Sets the timers that have no line in the configuration. A sentinel that is starved for 2 s
   * would otherwise enter TILT and do nothing for 30 s, and would be slow to see a new role.
   */
  @Override
  protected boolean answers() throws IOException {
    String command =
        "SENTINEL DEBUG tilt-trigger 3600000 tilt-period 100 info-period 500 publish-period 500";
    return text(command.split(" ")).equals("OK");
  }

  /** The master's announced port. During a failover it is already the promoted replica's. */
  int masterPort() throws IOException {
    List<?> address =
        (List<?>) requireNonNull(call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", MASTER_NAME));
    return Integer.parseInt(String.valueOf(address.get(1)));
  }

  boolean isFailingOver() throws IOException {
    return text("SENTINEL", "MASTER", MASTER_NAME).contains("failover_in_progress");
  }

  /** Whether it is connected to every server, and sees each well and in its proper role. */
  boolean seesHealthyGroup() throws IOException {
    return count("MASTERS", "flags, master,") == 1
        && count("REPLICAS", "flags, slave,", "master-link-status, ok,") == members.size() - 1
        && count("SENTINELS", "flags, sentinel,") == sentinels.size() - 1;
  }

  private long count(String kind, String... fields) throws IOException {
    Object reply =
        kind.equals("MASTERS") ? call("SENTINEL", kind) : call("SENTINEL", kind, MASTER_NAME);
    return ((List<?>) requireNonNull(reply))
        .stream()
            // A peer's flag for the previous master stays for seconds after a failover.
            .map(instance -> String.valueOf(instance).replace(",master_down", ""))
            .filter(
                instance -> Arrays.stream(fields).allMatch(field -> instance.contains(field + " ")))
            .count();
  }

  private static String line(String name, Object value) {
    return "sentinel " + name + " " + MASTER_NAME + " " + value;
  }

  private static String hostAndPort(Server server) {
    return Port.HOST + " " + server.announced().port();
  }
}
