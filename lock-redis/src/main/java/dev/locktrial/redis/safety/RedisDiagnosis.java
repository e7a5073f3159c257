package dev.locktrial.redis.safety;

import dev.locktrial.Hazard;
import dev.locktrial.inspect.Check;
import dev.locktrial.inspect.Clocks;
import dev.locktrial.inspect.Finding;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.ServerInfo;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.exceptions.JedisException;

/** Reads every server of a deployment, and judges its settings and its role. Each is used once. */
public final class RedisDiagnosis {
  private static final String USE_REDIS = "remove redisson: from the URL";

  private final SafetyOptions safety;
  private final boolean redisson;
  private final Clocks clocks = new Clocks();
  private final List<Finding> findings = new ArrayList<>();

  public RedisDiagnosis(SafetyOptions safety, boolean redisson) {
    this.safety = safety;
    this.redisson = redisson;
  }

  /** For masters that may have replicas. */
  public List<Finding> ofGroups(Topology topology) throws IOException {
    for (Topology.Master master : topology.masters()) {
      ServerInfo info = examine(master.address(), topology, true);
      findings.add(replication(master, info, topology));
      // Any of them may be the next master.
      for (Address replica : info.replicas()) {
        try {
          examine(replica, topology, false);
        } catch (IOException | JedisException e) {
          findings.add(Check.unreachable(replica, e));
        }
      }
    }
    return finish();
  }

  /** For the nodes of a RedLock. */
  public List<Finding> ofQuorum(List<Topology.Single> nodes) throws IOException {
    List<ServerInfo> answers = new ArrayList<>();
    for (Topology.Single node : nodes) {
      try {
        ServerInfo info = examine(node.address(), node, true);
        findings.add(independence(info, answers));
        answers.add(info);
      } catch (IOException | JedisException e) {
        if (answers.isEmpty() && node.equals(nodes.getLast())) {
          throw new IOException("no node answers", e);
        }
        findings.add(Check.unreachable(node.address(), e));
      }
    }
    return finish();
  }

  private List<Finding> finish() {
    clocks.spread(safety.sitOut()).ifPresent(findings::add);
    return findings;
  }

  private ServerInfo examine(Address address, Topology topology, boolean grants)
      throws IOException {
    try (RedisConnection server = topology.open(address)) {
      ServerInfo info = ServerInfo.of(server);
      info.requireMode(topology);
      findings.add(ServerSettings.eviction(info));
      if (grants) {
        findings.add(ServerSettings.persistence(server, info, wayToSitOut()));
      }
      findings.add(ServerSettings.clock(server, clocks));
      return info;
    }
  }

  /** How to turn the sit-out on. Empty if it is on. */
  private Optional<String> wayToSitOut() {
    return safety.sitOut().isZero()
        ? Optional.of(redisson ? USE_REDIS : "remove sitOut=0s from the URL")
        : Optional.empty();
  }

  private Finding replication(Topology.Master master, ServerInfo info, Topology topology) {
    Check check = new Check("replicas", master.address(), Hazard.FAILOVER, Hazard.SPLIT_BRAIN);
    if (info.field("role").isEmpty()) {
      return check.unknown(
          "INFO does not show its role or its replicas", ServerSettings.ALLOW_INFO);
    }
    if (!info.field("role").equals("master")) {
      return new Check("standby", master.address(), Hazard.FAILOVER)
          .unsafe(
              "It is a replica, and locks need the master",
              "Name the master in the URL, or use redis-sentinel://");
    }
    int attached = info.replicas().size();
    int known = Math.max(attached, master.replicas());
    int stated = safety.replicas().orElse(known);
    String count = "It has " + attached + " of " + Math.max(known, stated) + " replicas attached";
    if (known > 0 && wayToSitOut().isPresent()) {
      return check.unsafe(
          count + ". One that lags can take over and grant a held lock again",
          "In the application: " + wayToSitOut().get());
    }
    boolean unstated = known > 0 && safety.replicas().isEmpty();
    if (stated < known || (unstated && topology instanceof Topology.Single)) {
      return check.unsafe(
          count
              + ", but the URL does not say so. Cut off from them, it can grant beside its successor",
          "In the URL: replicas=" + known);
    }
    if (attached < (stated + 1) / 2) {
      return check.warning(
          count + ", which is no majority, so it grants nothing",
          "Bring the replicas back, or in the URL: replicas=" + attached);
    }
    if (attached < 2) {
      String risk =
          stated == 0
              ? "nothing can take over from it"
              : "grants stop when one more server goes down";
      return check.warning(
          count + ", so " + risk,
          "Run two replicas for each master (replicaof), under Sentinel or Cluster");
    }
    return check.ok(count + ", and a grant counts once a majority has it");
  }

  private static Finding independence(ServerInfo info, List<ServerInfo> others) {
    Check check = new Check("independence", info.address(), Hazard.RESTART, Hazard.FAILOVER);
    if (info.field("run_id").isEmpty()) {
      return check.unknown("INFO does not show which server this is", ServerSettings.ALLOW_INFO);
    }
    for (ServerInfo other : others) {
      if (other.field("run_id").equals(info.field("run_id"))) {
        return check.unsafe(
            "It is the same server as " + other.address() + ", and would vote twice",
            "In the URL: name a separate server in its place");
      }
    }
    if (!info.field("role").equals("master")) {
      return check.unsafe(
          "It is a replica of %s:%s, and has no vote of its own"
              .formatted(info.field("master_host"), info.field("master_port")),
          "On that node: REPLICAOF NO ONE, and remove replicaof from redis.conf");
    }
    return info.replicas().isEmpty()
        ? check.ok("It is a master of its own")
        : check.warning(
            "It has replicas. If one takes over while it lives, the node has two votes",
            "On its replicas: REPLICAOF NO ONE, and keep them out of failover");
  }
}
