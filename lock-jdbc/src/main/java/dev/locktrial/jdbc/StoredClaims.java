package dev.locktrial.jdbc;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Resources;
import dev.locktrial.url.LockUrl;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads who holds and who waits, from the lease table or from the server's own lock table. */
final class StoredClaims {
  private static final String LEASES = Resources.text(StoredClaims.class, "claims.sql");
  private static final String ADVISORY = Resources.text(StoredClaims.class, "advisory-claims.sql");

  private StoredClaims() {}

  static List<Claimant> inLeaseTable(LockUrl url, Optional<String> name) throws SQLException {
    LeaseSchema schema = new LeaseSchema(url);
    Session session = new Database(url).open(StoreContext.CONNECT_TIMEOUT);
    try {
      if (!schema.exists(session)) {
        return List.of();
      }
      return session.list(
          schema.qualify(LEASES),
          (row, n) ->
              Claimant.stored(
                  row.getString(1),
                  ModeCodes.parse(row.getString(2)),
                  row.getString(3),
                  row.getLong(4),
                  row.getLong(5)),
          name.isEmpty(),
          name.map(Keys::ofEveryKind).orElse(List.of()).toArray(String[]::new));
    } finally {
      session.abort();
    }
  }

  /** The server knows a lock only by its number. */
  static List<Claimant> advisory(LockUrl url, Optional<String> name) throws SQLException {
    Session session = new Database(url).open(StoreContext.CONNECT_TIMEOUT);
    try {
      return session.list(
          ADVISORY,
          (row, n) ->
              Claimant.foreign(
                  row.getString(1), row.getBoolean(2), row.getString(3), row.getLong(4)),
          name.isEmpty(),
          name.map(text -> AdvisoryWire.key(text, Keys.of(text))).orElse(0L));
    } finally {
      session.abort();
    }
  }
}
