package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A Redis server whose peers and monitors know it only by the address of a proxy, its front. */
abstract class RedisMember extends RedisServer {
  private final FaultProxy front;

  RedisMember(Site site, String name, ServerOptions options, Valve replication) throws IOException {
    super(site, name, options);
    Tap sorter =
        new Tap() {
          @Override
          public byte[] request(byte[] bytes, Relay relay) {
            relay.join(isolation);
            if (new String(bytes, ISO_8859_1).contains("\r\nREPLCONF\r\n")) {
              relay.join(replication);
            }
            return bytes;
          }
        };
    front = site.own(new FaultProxy(Upstream.tapped(address(), () -> sorter, options.tls())));
  }

  @Override
  final Address announced() {
    return front.address();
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
    return RedisCommand.exchange(address(), options, commands) instanceof Long count
        && count >= replicas;
  }
}
