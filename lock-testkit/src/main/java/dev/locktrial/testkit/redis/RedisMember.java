package dev.locktrial.testkit.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.proxy.FaultSwitch;
import dev.locktrial.testkit.proxy.Interceptor;
import dev.locktrial.testkit.proxy.Upstream;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A Redis server that its peers and monitors reach only through a proxy, so it can be cut off. */
abstract class RedisMember extends RedisServer {
  private final FaultProxy peerProxy;

  RedisMember(ClusterContext context, String name, FaultSwitch replication) throws IOException {
    super(context, name);
    // A replica's connection is told from the others by its REPLCONF command.
    Interceptor interceptor =
        (bytes, connection) -> {
          connection.join(isolation);
          if (new String(bytes, ISO_8859_1).contains("\r\nREPLCONF\r\n")) {
            connection.join(replication);
          }
          return bytes;
        };
    peerProxy = context.newProxy(Upstream.intercepted(address(), () -> interceptor, options.tls()));
  }

  @Override
  public final Address announced() {
    return peerProxy.address();
  }

  @Override
  List<String> role() throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("replica-announce-ip " + Port.HOST);
    lines.add("replica-announce-port " + announced().port());
    // After a diskless sync a replica shows as online up to a second before writes flow to it.
    lines.add("repl-diskless-sync no");
    lines.add("repl-diskless-sync-delay 0");
    options.password().ifPresent(password -> lines.add("masterauth " + quote(password)));
    return lines;
  }

  final String replicationInfo() throws IOException {
    return text("INFO", "replication");
  }

  final boolean isMaster() throws IOException {
    return replicationInfo().contains("role:master");
  }

  /** Whether both ends say that this server has the master's data and follows its changes. */
  final boolean follows(RedisMember master) throws IOException {
    String own = replicationInfo();
    return own.contains("master_port:" + master.announced().port())
        && own.contains("master_link_status:up")
        && master.replicationInfo().contains("port=" + announced().port() + ",state=online");
  }

  /** Waits a little for so many replicas to confirm all that this master has written. */
  final boolean isConfirmedBy(int replicas) throws IOException {
    // WAIT covers what was written up to its own connection's last command.
    List<List<String>> commands =
        List.of(List.of("PING"), List.of("WAIT", Integer.toString(replicas), "200"));
    return RedisProtocol.exchange(address(), options, commands) instanceof Long count
        && count >= replicas;
  }
}
