package dev.locktrial.jdbc;

import dev.locktrial.spi.LockUrl;
import dev.locktrial.spi.Resources;
import java.sql.SQLException;
import java.util.Set;

/** The lease table's schema: its name, its version, and its creation on first use. */
final class LeaseSchema {
  private static final int FORMAT = 1;
  private static final String INSUFFICIENT_PRIVILEGE = "42501";
  private static final Set<String> MISSING_SCHEMA_OR_FUNCTION = Set.of("3F000", "42883");

  private final String name;

  /** The search path is not used: it differs between roles, which would then not share locks. */
  LeaseSchema(LockUrl url) {
    name = url.text("schema").orElse("locktrial");
    if (!name.matches("[A-Za-z_][\\w-]{0,62}")) {
      throw new IllegalArgumentException(
          "The option schema must be up to 63 letters, digits, underscores or dashes, and start"
              + " with a letter or an underscore");
    }
  }

  String qualify(String sql) {
    return sql.replace("${schema}", '"' + name + '"').replace("${name}", name);
  }

  /** Creates the schema if it is missing, and refuses one of another format. */
  void ensure(Session session) throws SQLException {
    if (!exists(session)) {
      create(session);
      requireKnown(format(session));
    }
  }

  /** Refuses a schema of another format. */
  boolean exists(Session session) throws SQLException {
    try {
      requireKnown(format(session));
      return true;
    } catch (SQLException e) {
      if (!MISSING_SCHEMA_OR_FUNCTION.contains(String.valueOf(e.getSQLState()))) {
        throw e;
      }
      return false;
    }
  }

  private void requireKnown(int format) throws SQLException {
    if (format != FORMAT) {
      throw new SQLException(
          "the schema %s has format %d, and this release of Locktrial knows only %d"
              .formatted(name, format, FORMAT));
    }
  }

  static boolean isDenied(SQLException e) {
    return INSUFFICIENT_PRIVILEGE.equals(e.getSQLState());
  }

  /** What a DBA must run so that the session's role can use the table. */
  String scriptFor(Session session) throws SQLException {
    String role = session.query("select quote_ident(current_user)", (row, n) -> row.getString(1));
    return sql("schema.sql") + "\n" + sql("grants.sql").replace("${role}", role) + "commit;\n";
  }

  private void create(Session session) throws SQLException {
    try {
      session.execute(sql("schema.sql") + "commit;");
    } catch (SQLException e) {
      if (isDenied(e)) {
        session.execute("rollback");
      }
      throw e;
    }
  }

  private int format(Session session) throws SQLException {
    return session.query(qualify("select ${schema}.locktrial_format()"), (row, n) -> row.getInt(1));
  }

  private String sql(String file) {
    return qualify(Resources.text(LeaseSchema.class, file));
  }
}
