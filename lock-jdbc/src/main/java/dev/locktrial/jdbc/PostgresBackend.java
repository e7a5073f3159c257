package dev.locktrial.jdbc;

import dev.locktrial.Kind;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Serves {@code jdbc:postgresql://} with a lease table. */
public final class PostgresBackend implements Backend {
  @Override
  public List<String> schemes() {
    return List.of("jdbc:postgresql");
  }

  @Override
  public Set<String> options() {
    return Database.driverOptionsAnd("schema", "sitOut");
  }

  @Override
  public Set<Kind> kinds() {
    return EnumSet.allOf(Kind.class);
  }

  @Override
  public Store open(StoreContext context) {
    return new LeaseTableStore(context);
  }

  @Override
  public List<Claimant> claimants(StoreContext context, Optional<String> name) throws SQLException {
    return StoredClaims.inLeaseTable(context.url(), name);
  }

  @Override
  public List<Finding> diagnose(StoreContext context) throws SQLException {
    return new PostgresDiagnosis(context, false).run();
  }
}
