package dev.locktrial.jdbc.postgres.advisory;

import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.jdbc.Session;
import dev.locktrial.jdbc.postgres.Database;
import dev.locktrial.jdbc.postgres.PostgresDiagnosis;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Resources;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Serves {@code advisory:jdbc:postgresql://} with session-level advisory locks. */
public final class AdvisoryBackend implements Backend {
  private static final String CLAIMS = Resources.text(AdvisoryBackend.class, "claims.sql");

  @Override
  public String name() {
    return "postgres-advisory";
  }

  @Override
  public List<String> schemes() {
    return List.of("advisory:jdbc:postgresql");
  }

  @Override
  public Set<String> options() {
    return Database.driverOptionsAnd("maxLocks", "sessionPooler");
  }

  @Override
  public Store open(StoreContext context) {
    return new AdvisoryStore(context);
  }

  @Override
  public List<Claimant> claimants(StoreContext context, Optional<String> name) throws SQLException {
    // The server knows a lock only by its number.
    long key = name.map(text -> AdvisoryConnection.key(text, Keys.of(text))).orElse(0L);
    try (Session session = new Database(context.url()).open(StoreContext.CONNECT_TIMEOUT)) {
      return session.list(
          CLAIMS,
          (row, _) ->
              Claimant.foreign(
                  row.getString(1), row.getBoolean(2), row.getString(3), row.getLong(4)),
          name.isEmpty(),
          key);
    }
  }

  @Override
  public List<Finding> diagnose(StoreContext context) throws SQLException {
    return new PostgresDiagnosis(context, true).run();
  }
}
