package dev.locktrial.jdbc;

import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Serves {@code advisory:jdbc:postgresql://} with session-level advisory locks. */
public final class AdvisoryBackend implements Backend {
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
    return StoredClaims.advisory(context.url(), name);
  }

  @Override
  public List<Finding> diagnose(StoreContext context) throws SQLException {
    return new PostgresDiagnosis(context, true).run();
  }
}
