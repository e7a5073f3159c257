package dev.locktrial.redis;

import dev.locktrial.Hazard;
import dev.locktrial.inspect.Check;
import dev.locktrial.inspect.Clocks;
import dev.locktrial.inspect.Finding;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import redis.clients.jedis.exceptions.JedisException;

/** Reads every server of a deployment, and judges how they stand to one another. Used once. */
final class RedisDiagnosis {
  private static final String USE_REDIS = "remove redisson: from the URL";

  private final Protections protections;
  private final boolean redisson;
  private final Clocks clocks = new Clocks();
  private final List<Finding> findings = new ArrayList<>();

  RedisDiagnosis(Protections protections, boolean redisson) {
    this.protections = protections;
    this.redisson = redisson;
  }

  /** For masters that may have replicas. */
  List<Finding> ofGroups(Topology topology) throws IOException {
    for (Topology.Master master : topology.masters()) {
      ServerInfo info = survey(master.address(), topology, true);
      findings.add(replication(master, info, topology));
      // Any of them may be the next master.
      for (Address replica : info.replicas()) {
        try {
          survey(replica, topology, false);
        } catch (IOException | JedisException e) {
          findings.add(Check.unreachable(replica, e));
        }
      }
    }
    return finish();
  }

  /** For the nodes of a RedLock. */
  List<Finding> ofQuorum(List<Topology.Single> nodes) throws IOException {
    Map<Address, ServerInfo> answers = new LinkedHashMap<>();
    for (Topology.Single node : nodes) {
      try {
        ServerInfo info = survey(node.address(), node, true);
        findings.add(independence(node.address(), info, answers));
        answers.put(node.address(), info);
      } catch (IOException | JedisException e) {
        if (answers.isEmpty() && node.equals(nodes.get(nodes.size() - 1))) {
          throw new IOException("no node answers", e);
        }
        findings.add(Check.unreachable(node.address(), e));
      }
    }
    return finish();
  }

  private List<Finding> finish() {
    clocks.spread(protections.sitOut()).ifPresent(findings::add);
    return findings;
  }

  private ServerInfo survey(Address address, Topology topology, boolean grants) throws IOException {
    try (RedisConnection server =
        RedisConnection.open(address, topology.access(), StoreContext.CONNECT_TIMEOUT)) {
      ServerInfo info = ServerInfo.of(server);
      ServerCheck.requireMode(address, info, topology);
      findings.add(ServerSettings.eviction(address, info));
      if (grants) {
        findings.add(ServerSettings.persistence(server, info, wayToSitOut()));
      }
      findings.add(ServerSettings.clock(server, clocks));
      return info;
    }
  }

  private Optional<String> wayToSitOut() {
    return protections.sitOut().isZero()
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
    int stated = protections.replicas().orElse(known);
    String count = "It has " + attached + " of " + Math.max(known, stated) + " replicas attached";
    if (known > 0 && wayToSitOut().isPresent()) {
      return check.unsafe(
          count + ". One that lags can take over and grant a held lock again",
          "In the application: " + wayToSitOut().get());
    }
    if (stated < known
        || (known > 0 && protections.replicas().isEmpty() && topology instanceof Topology.Single)) {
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
      return check.warning(
          count
              + (stated == 0
                  ? ", so nothing can take over from it"
                  : ", so grants stop when one more server goes down"),
          "Run two replicas for each master (replicaof), under Sentinel or Cluster");
    }
    return check.ok(count + ", and a grant counts once a majority has it");
  }

  private static Finding independence(
      Address node, ServerInfo info, Map<Address, ServerInfo> others) {
    Check check = new Check("independence", node, Hazard.RESTART, Hazard.FAILOVER);
    if (info.field("run_id").isEmpty()) {
      return check.unknown("INFO does not show which server this is", ServerSettings.ALLOW_INFO);
    }
    for (Map.Entry<Address, ServerInfo> other : others.entrySet()) {
      if (other.getValue().field("run_id").equals(info.field("run_id"))) {
        return check.unsafe(
            "It is the same server as " + other.getKey() + ", and would vote twice",
            "In the URL: name a separate server in its place");
      }
    }
    if (!info.field("role").equals("master")) {
      return check.unsafe(
          "It is a replica of "
              + info.field("master_host")
              + ":"
              + info.field("master_port")
              + ", and has no vote of its own",
          "On that node: REPLICAOF NO ONE, and remove replicaof from redis.conf");
    }
    return info.replicas().isEmpty()
        ? check.ok("It is a master of its own")
        : check.warning(
            "It has replicas. If one takes over while it lives, the node has two votes",
            "On its replicas: REPLICAOF NO ONE, and keep them out of failover");
  }
}
