package dev.locktrial.jdbc;

import dev.locktrial.Hazard;
import dev.locktrial.inspect.Check;
import dev.locktrial.inspect.Clocks;
import dev.locktrial.inspect.Finding;
import dev.locktrial.spi.Address;
import dev.locktrial.spi.LockUrl;
import dev.locktrial.spi.Resources;
import dev.locktrial.spi.StoreContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads each server of a URL, and judges its settings for the lease table or advisory locks. */
final class PostgresDiagnosis {
  private static final String SETTINGS = Resources.text(PostgresDiagnosis.class, "settings.sql");
  private static final String USE_TABLE = "In the URL: remove advisory:, to use the lease table";

  private record Settings(
      boolean fsync,
      String commit,
      String standbyNames,
      int standbys,
      int lagging,
      int hidden,
      int version,
      boolean hasSlot) {}

  private final LockUrl url;
  private final boolean advisory;
  private final Duration sitOut;
  private final Clocks clocks = new Clocks();
  private final List<Finding> findings = new ArrayList<>();

  private final Map<Address, Settings> primaries = new LinkedHashMap<>();

  PostgresDiagnosis(StoreContext context, boolean advisory) {
    this.url = context.url();
    this.advisory = advisory;
    this.sitOut = advisory ? Duration.ZERO : context.sitOut();
  }

  List<Finding> run() throws SQLException {
    List<Address> servers = url.addresses(Database.DEFAULT_PORT);
    int silent = 0;
    for (Address server : servers) {
      try {
        survey(server);
      } catch (SQLException e) {
        if (++silent == servers.size()) {
          throw e;
        }
        findings.add(Check.unreachable(server, e));
      }
    }
    // Any other host of the URL is there to take over, even if it is not connected now.
    boolean othersNamed = servers.size() > 1;
    primaries.forEach(
        (server, settings) -> findings.add(replication(server, settings, othersNamed)));
    findings.add(roles(List.copyOf(primaries.keySet()), silent));
    clocks.spread(sitOut).ifPresent(findings::add);
    return findings;
  }

  private void survey(Address server) throws SQLException {
    Session session = Database.openOne(url, server, StoreContext.CONNECT_TIMEOUT);
    try {
      findings.add(
          clocks.read(
              server,
              () ->
                  session.query(
                      "select (extract(epoch from clock_timestamp()) * 1000)::bigint",
                      (row, n) -> row.getLong(1))));
      if (session.isStandby()) {
        return;
      }
      Settings settings =
          session.query(
              SETTINGS,
              (row, n) ->
                  new Settings(
                      row.getBoolean(1),
                      row.getString(2),
                      row.getString(3),
                      row.getInt(4),
                      row.getInt(5),
                      row.getInt(6),
                      row.getInt(7),
                      row.getBoolean(8)));
      findings.add(pooler(server, session.isBehindPooler()));
      findings.add(advisory ? mechanism(server, settings) : durability(server, settings));
      primaries.put(server, settings);
    } finally {
      session.abort();
    }
  }

  private Finding roles(List<Address> primaries, int silent) {
    Check check =
        new Check(
            "standby",
            primaries.isEmpty() ? url : primaries.get(0),
            Hazard.FAILOVER,
            Hazard.SPLIT_BRAIN);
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
            USE_TABLE
                + "; or set pool_mode = session in pgbouncer.ini, and sessionPooler=true in the URL");
  }

  private Finding mechanism(Address server, Settings settings) {
    Check check = new Check("persistence", server, Hazard.RESTART, Hazard.CONNECTION_RESET);
    return settings.version < AdvisoryStore.OLDEST_SERVER
        ? check.unsafe(
            "Before version 14, the server cannot free the advisory lock of a frozen client",
            USE_TABLE)
        : check.warning(
            "Advisory locks end with their session, so a restart or a closed connection can give two holders",
            USE_TABLE);
  }

  private Finding durability(Address server, Settings settings) {
    Check check = new Check("persistence", server, Hazard.RESTART);
    if (!settings.fsync) {
      return check.unsafe(
          "fsync is off, so a power cut can lose or corrupt locks and tokens",
          "In postgresql.conf: fsync = on");
    }
    if (!settings.commit.equals("off")) {
      return check.ok("Commits are on disk before they are answered");
    }
    String loss = "synchronous_commit is off, so a crash can forget grants";
    String remedy = "In postgresql.conf: synchronous_commit = on";
    return sitOut.isZero()
        ? check.unsafe(loss + " and give them again", remedy)
        : check.warning(
            loss + ". The sit-out keeps locks safe, but not latches or fence stamps", remedy);
  }

  private Finding replication(Address server, Settings settings, boolean othersNamed) {
    Check check = new Check("replication", server, Hazard.FAILOVER, Hazard.SPLIT_BRAIN);
    if (settings.standbys == 0
        && settings.standbyNames.isEmpty()
        && !othersNamed
        && !settings.hasSlot) {
      return check.ok("No standby is connected, has a slot or is named in the URL");
    }
    if (advisory) {
      return check.unsafe(
          "It has a standby. Advisory locks are not replicated, so after a failover every held lock is granted again",
          USE_TABLE);
    }
    if (settings.standbyNames.isEmpty() || Set.of("off", "local").contains(settings.commit)) {
      return check.unsafe(
          "Replication is asynchronous, so a promoted standby can grant "
              + (sitOut.isZero()
                  ? "a held lock again"
                  : "beside an old primary that was not stopped first"),
          "In postgresql.conf: synchronous_standby_names = '*' and synchronous_commit = on");
    }
    if (settings.standbys == 0) {
      return check.warning(
          "It waits for a synchronous standby and has none, so nothing commits",
          "Start the standby");
    }
    if (settings.hidden > 0) {
      return check.unknown(
          "Commits wait for a standby, but this role may not see for which",
          "GRANT pg_read_all_stats TO <role>");
    }
    return settings.lagging > 0
        ? check.warning(
            "Commits do not wait for "
                + settings.lagging
                + " of its "
                + settings.standbys
                + " standbys",
            "Let the failover manager promote only a synchronous standby")
        : check.ok("Commits wait for a synchronous standby");
  }
}
