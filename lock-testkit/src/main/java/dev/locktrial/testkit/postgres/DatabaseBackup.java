package dev.locktrial.testkit.postgres;

import dev.locktrial.testkit.Backup;
import java.sql.SQLException;
import java.util.UUID;

/**
 * A copy of PostgreSQL's database, made with {@code CREATE DATABASE ... TEMPLATE}. Of the usual
 * backups it is the hardest for a client to notice. It carries unlogged rows, sequences and the ids
 * of tables, and the server is not restarted. Only the database's own id changes.
 */
final class DatabaseBackup implements Backup {
  private final String name = "backup_" + UUID.randomUUID().toString().replace("-", "");
  private final PostgresCluster cluster;

  DatabaseBackup(PostgresCluster cluster) {
    this.cluster = cluster;
    try {
      executeWithoutClients("CREATE DATABASE " + name + " TEMPLATE postgres");
    } finally {
      execute("ALTER DATABASE postgres ALLOW_CONNECTIONS true");
    }
  }

  @Override
  public void restore() {
    synchronized (cluster) {
      // The slow steps come first and last, so that clients are kept out only for a moment.
      execute("CREATE DATABASE restored TEMPLATE " + name);
      executeWithoutClients(
          "ALTER DATABASE postgres RENAME TO discarded; ALTER DATABASE restored RENAME TO postgres");
      execute("DROP DATABASE discarded");
      cluster.heal();
    }
  }

  /** A database can be copied or renamed only while nobody is connected to it. */
  private void executeWithoutClients(String sql) {
    execute("ALTER DATABASE postgres ALLOW_CONNECTIONS false");
    // A client that was let in just before is not listed yet, and is ended in the next round.
    cluster.context.await(
        "every client to leave the database",
        () -> {
          cluster
              .primary()
              .execute(
                  "template1",
                  "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'postgres'");
          cluster.primary().execute("template1", sql);
          return true;
        });
  }

  private void execute(String sql) {
    try {
      cluster.primary().execute("template1", sql);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot run " + sql + " on " + cluster.primary(), e);
    }
  }
}
