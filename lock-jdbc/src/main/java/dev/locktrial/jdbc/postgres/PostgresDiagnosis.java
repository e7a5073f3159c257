package dev.locktrial.jdbc.postgres;

import dev.locktrial.Hazard;
import dev.locktrial.inspect.Check;
import dev.locktrial.inspect.Clocks;
import dev.locktrial.inspect.Finding;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads each server of a URL, and judges its settings for the lease table or advisory locks. */
public final class PostgresDiagnosis {
  private static final String CLOCK =
      "select (extract(epoch from clock_timestamp()) * 1000)::bigint";

  private final LockUrl url;
  private final boolean advisory;
  private final Duration sitOut;
  private final Clocks clocks = new Clocks();
  private final List<Finding> findings = new ArrayList<>();
  private final Map<Address, PrimarySettings> primaries = new LinkedHashMap<>();

  public PostgresDiagnosis(StoreContext context, boolean advisory) {
    this.url = context.url();
    this.advisory = advisory;
    this.sitOut = advisory ? Duration.ZERO : SitOut.optionOf(context);
  }

  public List<Finding> run() throws SQLException {
    List<Address> servers = url.addresses(Database.DEFAULT_PORT);
    int silent = 0;
    for (Address server : servers) {
      try {
        examine(server);
      } catch (SQLException e) {
        if (++silent == servers.size()) {
          throw e;
        }
        findings.add(Check.unreachable(server, e));
      }
    }
    // Any other host of the URL is there to take over, even if it is not connected now.
    boolean othersNamed = servers.size() > 1;
    primaries.forEach((server, settings) ->
        findings.add(settings.replication(server, othersNamed, advisory, sitOut)));
    findings.add(roles(List.copyOf(primaries.keySet()), silent));
    clocks.spread(sitOut).ifPresent(findings::add);
    return findings;
  }

  private void examine(Address server) throws SQLException {
    try (PostgresSession session = Database.openOne(url, server, StoreContext.CONNECT_TIMEOUT)) {
      findings.add(clocks.read(server, () -> session.number(CLOCK)));
      if (session.isStandby) {
        return;
      }
      PrimarySettings settings = PrimarySettings.read(session);
      findings.add(pooler(server, session.isBehindPooler));
      findings.add(advisory ? settings.advisoryLocks(server) : settings.durability(server, sitOut));
      primaries.put(server, settings);
    }
  }

  private Finding roles(List<Address> primaries, int silent) {
    Object server = primaries.isEmpty() ? url : primaries.getFirst();
    Check check = new Check("standby", server, Hazard.FAILOVER, Hazard.SPLIT_BRAIN);
    if (primaries.size() > 1) {
      return check.unsafe(
          "The URL leads to several primaries, " + primaries + ", and each can grant the same lock",
          "Stop all but one, or name only that one in the URL");
    }
    if (primaries.size() == 1) {
      return check.ok("It is the primary");
    }
    return silent > 0
        ? check.unknown(
            "Only standbys answer", "Run this again when the primary can be reached from here")
        : check.unsafe(
            "The URL leads only to a standby, whose locks would exclude nobody on the primary",
            "In the URL: name the primary, alone or among the hosts");
  }

  private Finding pooler(Address server, boolean behindPooler) {
    Check check = new Check("pooler", server, Hazard.CONNECTION_RESET);
    if (!behindPooler) {
      return check.ok("Connections are direct");
    }
    if (!advisory) {
      return check.warning(
          "Connections go through a pooler. That is safe, but waiters poll and are not notified",
          "In the URL: name the server's own port");
    }
    return url.flag("sessionPooler")
        ? check.unknown(
            "Connections go through a pooler, which does not show clients its mode",
            "Confirm pool_mode = session in pgbouncer.ini")
        : check.unsafe(
            "Connections go through a pooler, which in transaction mode shares an advisory lock between clients",
            PrimarySettings.USE_TABLE
                + "; or set pool_mode = session in pgbouncer.ini, and sessionPooler=true in the URL");
  }
}
