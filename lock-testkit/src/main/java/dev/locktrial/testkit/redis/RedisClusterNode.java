package dev.locktrial.testkit.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.proxy.FaultSwitch;
import dev.locktrial.testkit.proxy.Interceptor;
import dev.locktrial.testkit.proxy.ProxiedConnection;
import dev.locktrial.testkit.proxy.Upstream;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A member of a Redis Cluster. Its cluster bus has a proxy of its own. */
final class RedisClusterNode extends RedisMember {
  private static final int NODE_TIMEOUT_MILLIS = 2_000;
  private static final int ID_LENGTH = 40;

  /** Where a bus message carries its sender's id. */
  private static final int SENDER_OFFSET = 40;

  private final Address bus;
  private final FaultProxy busProxy;

  /** The list of all nodes is read once they are running. */
  RedisClusterNode(
      ClusterContext context, String name, FaultSwitch replication, List<RedisClusterNode> all)
      throws IOException {
    super(context, name, replication);
    bus = context.reserveAddress();
    busProxy =
        context.newProxy(Upstream.intercepted(bus, () -> new BusInterceptor(all), options.tls()));
  }

  /** How this node's line in nodes.conf begins. */
  String idAndAddress() {
    return id() + " " + announced() + "@" + busProxy.address().port();
  }

  @Override
  List<String> role() throws IOException {
    List<String> lines = new ArrayList<>(super.role());
    Collections.addAll(
        lines,
        "cluster-enabled yes",
        "cluster-port " + bus.port(),
        "cluster-node-timeout " + NODE_TIMEOUT_MILLIS,
        "cluster-announce-ip " + Port.HOST,
        (options.tls() ? "cluster-announce-tls-port " : "cluster-announce-port ")
            + announced().port(),
        "cluster-announce-bus-port " + busProxy.address().port(),
        "tls-cluster " + (options.tls() ? "yes" : "no"),
        // A replica takes over however far it lags, and stays with its shard.
        "cluster-replica-validity-factor 0",
        "cluster-allow-replica-migration no");
    return lines;
  }

  /** Lets the isolation of either end cut a bus connection. */
  private final class BusInterceptor implements Interceptor {
    private final List<RedisClusterNode> all;
    private String head = "";

    BusInterceptor(List<RedisClusterNode> all) {
      this.all = all;
    }

    @Override
    public byte[] request(byte[] bytes, ProxiedConnection connection) {
      if (head.length() < SENDER_OFFSET + ID_LENGTH) {
        head += new String(bytes, ISO_8859_1);
        connection.join(isolation);
        all.stream()
            .filter(node -> head.startsWith(node.id(), SENDER_OFFSET))
            .forEach(sender -> connection.join(sender.isolation));
      }
      return bytes;
    }
  }
}
