package dev.locktrial.jdbc.postgres;

import dev.locktrial.Hazard;
import dev.locktrial.inspect.Check;
import dev.locktrial.inspect.Finding;
import dev.locktrial.jdbc.Session;
import dev.locktrial.support.Resources;
import dev.locktrial.url.Address;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;

/**
 * What a primary keeps through a crash and a failover, and what that means for locks.
 *
 * @param lagging standbys that commits do not wait for
 * @param hidden standbys whose state this role may not see
 */
record PrimarySettings(
    boolean fsync,
    String commit,
    String standbyNames,
    int standbys,
    int lagging,
    int hidden,
    int version,
    boolean hasSlot) {
  static final String USE_TABLE = "In the URL: remove advisory:, to use the lease table";

  private static final String QUERY = Resources.text(PrimarySettings.class, "settings.sql");

  static PrimarySettings read(Session session) throws SQLException {
    return session.query(
        QUERY,
        (row, _) ->
            new PrimarySettings(
                row.getBoolean(1),
                row.getString(2),
                row.getString(3),
                row.getInt(4),
                row.getInt(5),
                row.getInt(6),
                row.getInt(7),
                row.getBoolean(8)));
  }

  Finding advisoryLocks(Address server) {
    Check check = new Check("persistence", server, Hazard.RESTART, Hazard.CONNECTION_RESET);
    return version < Database.OLDEST_FOR_ADVISORY_LOCKS
        ? check.unsafe(
            "Before version 14, the server cannot free the advisory lock of a frozen client",
            USE_TABLE)
        : check.warning(
            "Advisory locks end with their session, so a restart or a closed connection can give two holders",
            USE_TABLE);
  }

  Finding durability(Address server, Duration sitOut) {
    Check check = new Check("persistence", server, Hazard.RESTART);
    if (!fsync) {
      return check.unsafe(
          "fsync is off, so a power cut can lose or corrupt locks and tokens",
          "In postgresql.conf: fsync = on");
    }
    if (!commit.equals("off")) {
      return check.ok("Commits are on disk before they are answered");
    }
    String loss = "synchronous_commit is off, so a crash can forget grants";
    String remedy = "In postgresql.conf: synchronous_commit = on";
    return sitOut.isZero()
        ? check.unsafe(loss + " and give them again", remedy)
        : check.warning(
            loss + ". The sit-out keeps locks safe, but not latches or fence stamps", remedy);
  }

  Finding replication(Address server, boolean othersNamed, boolean advisory, Duration sitOut) {
    Check check = new Check("replication", server, Hazard.FAILOVER, Hazard.SPLIT_BRAIN);
    if (standbys == 0 && standbyNames.isEmpty() && !othersNamed && !hasSlot) {
      return check.ok("No standby is connected, has a slot or is named in the URL");
    }
    if (advisory) {
      return check.unsafe(
          "It has a standby. Advisory locks are not replicated, so after a failover every held lock is granted again",
          USE_TABLE);
    }
    if (standbyNames.isEmpty() || Set.of("off", "local").contains(commit)) {
      return check.unsafe(
          "Replication is asynchronous, so a promoted standby can grant "
              + (sitOut.isZero()
                  ? "a held lock again"
                  : "beside an old primary that was not stopped first"),
          "In postgresql.conf: synchronous_standby_names = '*' and synchronous_commit = on");
    }
    if (standbys == 0) {
      return check.warning(
          "It waits for a synchronous standby and has none, so nothing commits",
          "Start the standby");
    }
    if (hidden > 0) {
      return check.unknown(
          "Commits wait for a standby, but this role may not see for which",
          "GRANT pg_read_all_stats TO <role>");
    }
    return lagging > 0
        ? check.warning(
            "Commits do not wait for " + lagging + " of its " + standbys + " standbys",
            "Let the failover manager promote only a synchronous standby")
        : check.ok("Commits wait for a synchronous standby");
  }
}
