package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.Hazard;
import dev.locktrial.inspect.Check;
import dev.locktrial.inspect.Finding;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import dev.locktrial.zookeeper.client.Settings;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Judges the session that the ensemble grants, and what each server says of itself. */
final class ZooKeeperDiagnosis {
  private static final int TIMEOUT_MILLIS = (int) StoreContext.CONNECT_TIMEOUT.toMillis();
  private static final int LONGEST_REPLY = 1 << 20;
  private static final String ALLOW_WORDS = "In zoo.cfg: 4lw.commands.whitelist=srvr,mntr";

  private ZooKeeperDiagnosis() {}

  static List<Finding> of(Connection connection, Settings settings, StoreContext context) {
    List<Finding> findings = new ArrayList<>();
    findings.add(timeout(context, connection.session().negotiatedTimeout()));
    List<Address> leaders = new ArrayList<>();
    for (Address server : settings.servers) {
      try {
        String mode = field(ask(server, settings, "srvr"), "Mode:").orElse("");
        if (mode.equals("leader")) {
          leaders.add(server);
        }
        findings.add(role(server, mode, settings.servers.size() > 1, leaders));
        findings.add(forceSync(server, ask(server, settings, "mntr")));
      } catch (IOException e) {
        findings.add(Check.unreachable(server, e));
      }
    }
    return findings;
  }

  private static Finding timeout(StoreContext context, Duration negotiated) {
    Check check =
        new Check("session-timeout", context.url(), Hazard.HOLDER_CRASH, Hazard.HOLDER_PAUSE);
    long asked = context.term().toMillis();
    long granted = negotiated.toMillis();
    String detail = "The session time-out is " + granted + " ms";
    if (granted == asked) {
      return check.ok(detail + ", as asked");
    }
    String effect =
        granted < asked ? "shorter outages lose leases" : "a dead holder's lock stays for longer";
    return check.warning(
        detail + " in place of " + asked + ", so " + effect,
        "In zoo.cfg: "
            + (granted < asked ? "max" : "min")
            + "SessionTimeout=%s; or in the URL: lease=%sms".formatted(asked, granted));
  }

  private static Finding role(
      Address server, String mode, boolean amongOthers, List<Address> leaders) {
    Check check = new Check("replicas", server, Hazard.FAILOVER, Hazard.SPLIT_BRAIN);
    if ((mode.equals("standalone") && amongOthers)
        || (mode.equals("leader") && leaders.size() > 1)) {
      return check.unsafe(
          "It is not in one ensemble with the URL's other servers, so each can grant the same lock",
          "In every zoo.cfg: the same server.N lines");
    }
    return switch (mode) {
      case "leader", "follower", "observer" -> check.ok("It is an ensemble's " + mode);
      case "standalone" ->
          check.warning(
              "It is standalone, so nothing can take over from it",
              "In zoo.cfg: three server.N lines");
      default ->
          check.unknown(
              "It gives srvr no role in a working ensemble",
              "Restore its quorum; or in zoo.cfg: 4lw.commands.whitelist=srvr,mntr");
    };
  }

  /** No command shows forceSync. If it is off, the server counts log flushes but no fsyncs. */
  private static Finding forceSync(Address server, String metrics) {
    Check check = new Check("forceSync", server, Hazard.RESTART);
    Optional<String> fsyncs = field(metrics, "zk_cnt_fsynctime");
    Optional<String> flushes = field(metrics, "zk_cnt_sync_processor_queue_flush_time_ms");
    if (fsyncs.isEmpty() || flushes.isEmpty()) {
      return check.unknown("It does not show its counts of fsyncs to mntr", ALLOW_WORDS);
    }
    if (!fsyncs.get().equals("0")) {
      return check.ok("Its log is on disk before it answers");
    }
    return flushes.get().equals("0")
        ? check.unknown("It has logged nothing yet", "Run this again")
        : check.unsafe(
            "It writes its log with no fsync, so a power cut can forget locks and repeat tokens",
            "In zoo.cfg: forceSync=yes");
  }

  private static Optional<String> field(String reply, String name) {
    return reply
        .lines()
        .map(line -> line.split("\\s+", 2))
        .filter(pair -> pair.length == 2 && pair[0].equals(name))
        .map(pair -> pair[1].strip())
        .findFirst();
  }

  private static String ask(Address server, Settings settings, String word) throws IOException {
    try (Socket plain = new Socket()) {
      Socket socket = settings.connect(plain, server, TIMEOUT_MILLIS);
      socket.getOutputStream().write(word.getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(LONGEST_REPLY), UTF_8);
    }
  }
}
