package dev.locktrial.jdbc.postgres.table;

import dev.locktrial.Kind;
import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.jdbc.Session;
import dev.locktrial.jdbc.postgres.Database;
import dev.locktrial.jdbc.postgres.PostgresDiagnosis;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Resources;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Serves {@code jdbc:postgresql://} with a lease table. */
public final class PostgresBackend implements Backend {
  private static final String CLAIMS = Resources.text(PostgresBackend.class, "claims.sql");

  @Override
  public String name() {
    return "postgres";
  }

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
    LeaseSchema schema = new LeaseSchema(context.url());
    String[] keys = name.map(Keys::ofEveryKind).orElse(List.of()).toArray(String[]::new);
    try (Session session = new Database(context.url()).open(StoreContext.CONNECT_TIMEOUT)) {
      return schema.exists(session)
          ? session.list(schema.qualify(CLAIMS), (row, _) -> claimant(row), name.isEmpty(), keys)
          : List.of();
    }
  }

  @Override
  public List<Finding> diagnose(StoreContext context) throws SQLException {
    return new PostgresDiagnosis(context, false).run();
  }

  private static Claimant claimant(ResultSet row) throws SQLException {
    Mode mode = ModeCodes.parse(row.getString(2));
    return Claimant.stored(
        row.getString(1), mode, row.getString(3), row.getLong(4), row.getLong(5));
  }
}
