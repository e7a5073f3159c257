package dev.locktrial.jdbc.postgres.table;

import dev.locktrial.jdbc.Session;
import dev.locktrial.support.Resources;
import dev.locktrial.url.LockUrl;
import java.sql.SQLException;
import java.util.Set;

/**
 * The lease table's schema: its name, its creation on first use, and its upgrades.
 *
 * <p>The format says which clients can use a schema, and the revision how far it has been upgraded.
 * A revision keeps the tables and the entry point fit for every client of its format, so a schema
 * of a later revision is used as it is.
 */
final class LeaseSchema {
  /** Each revision has a file of changes to the tables. The routines are replaced after those. */
  static final int REVISION = 2;

  /** An SQL expression that identifies the server. Each batch returns its value too. */
  static final String SERVER = file("server");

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

  /** Whether it is there and needs no upgrade. A schema of another format is refused. */
  boolean isCurrent(Session session) throws SQLException {
    return exists(session) && session.number(qualify(file("installed"))) >= REVISION;
  }

  /** Refuses a schema of another format. */
  boolean exists(Session session) throws SQLException {
    try {
      long format = session.number(qualify("select ${schema}.locktrial_format()"));
      if (format != FORMAT) {
        throw new SQLException(
            "the schema %s has format %d, and this release of Locktrial knows only %d"
                .formatted(name, format, FORMAT));
      }
      return true;
    } catch (SQLException e) {
      if (!MISSING_SCHEMA_OR_FUNCTION.contains(String.valueOf(e.getSQLState()))) {
        throw e;
      }
      return false;
    }
  }

  /** Creates or upgrades it. */
  void install(Session session) throws SQLException {
    try {
      session.execute(installScript() + "commit;");
    } catch (SQLException e) {
      if (isDenied(e)) {
        session.execute("rollback");
      }
      throw e;
    }
    if (!isCurrent(session)) {
      throw new SQLException(
          "the schema " + name + " is incomplete, as in the middle of a restore");
    }
  }

  static boolean isDenied(SQLException e) {
    return INSUFFICIENT_PRIVILEGE.equals(e.getSQLState());
  }

  /** What a DBA must run so that the session's role can use the table. */
  String scriptFor(Session session) throws SQLException {
    String role = session.text("select quote_ident(current_user)");
    return installScript() + "\n" + qualify(file("grants")).replace("<role>", role) + "commit;\n";
  }

  private String installScript() {
    StringBuilder steps = new StringBuilder();
    for (int revision = 1; revision <= REVISION; revision++) {
      String changes = file("revision-" + revision).indent(2);
      steps.append("if installed < " + revision + " then\n" + changes + "end if;\n\n");
    }
    steps.append(file("epochs")).append('\n').append(file("routines"));
    return qualify(
        file("install")
            .replace("${installed}", file("installed").indent(4))
            .replace("${steps}", steps)
            .replace("${server}", SERVER.indent(4))
            .replace("${grants}", file("grants").indent(4))
            .replace("${revision}", Integer.toString(REVISION)));
  }

  private static String file(String name) {
    return Resources.text(LeaseSchema.class, "schema/" + name + ".sql");
  }
}
