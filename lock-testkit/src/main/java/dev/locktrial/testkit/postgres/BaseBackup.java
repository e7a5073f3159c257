package dev.locktrial.testkit.postgres;

import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.process.Unprivileged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Does the work of pg_basebackup, which the embedded binaries lack. */
final class BaseBackup {
  private static final Pattern FIRST_SEGMENT =
      Pattern.compile("START WAL LOCATION: .* \\(file (\\w+)\\)");

  private BaseBackup() {}

  /** Replaces a data directory with a copy of a running primary's. */
  static void take(PostgresServer primary, Path target) throws IOException, SQLException {
    Directories.delete(target);
    Path log = primary.data.resolve("pg_wal");
    try (Connection connection = primary.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT pg_backup_start('standby', fast => true)");
      Directories.copy(
          primary.data, target, file -> !file.equals(log) && !file.endsWith("postmaster.pid"));
      try (ResultSet end =
          statement.executeQuery(
              "SELECT labelfile, pg_walfile_name(lsn) FROM pg_backup_stop(wait_for_archive => false)")) {
        end.next();
        String label = end.getString(1);
        Matcher first = FIRST_SEGMENT.matcher(label);
        if (!first.find()) {
          throw new IOException("The backup label names no first segment: " + label);
        }
        String last = end.getString(2);
        // With its own copy of the log, the standby starts even while replication is broken.
        Directories.copy(
            log, target.resolve("pg_wal"), file -> isNeeded(file, first.group(1), last));
        Unprivileged.write(target.resolve("backup_label"), label);
      }
    }
  }

  private static boolean isNeeded(Path file, String firstSegment, String lastSegment) {
    String name = file.getFileName().toString();
    return Files.isDirectory(file)
        || name.endsWith(".history")
        || (name.compareTo(firstSegment) >= 0 && name.compareTo(lastSegment) <= 0);
  }
}
