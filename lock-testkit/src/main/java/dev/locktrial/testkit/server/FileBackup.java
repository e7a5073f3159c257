package dev.locktrial.testkit.server;

import dev.locktrial.testkit.Backup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.UUID;

/** A copy of every server's own files. To restore it, all are killed and started from the copy. */
public final class FileBackup<S extends Server & FileBackup.Source> implements Backup {
  private final String name = "backup-" + UUID.randomUUID();
  private final ServerGroup<S> cluster;

  /** A server whose data can be copied. */
  public interface Source {
    /** Copies the data to a path that does not exist yet. */
    void saveTo(Path copy) throws IOException;

    /** Makes a stopped server find nothing but that copy at its next start. */
    void loadFrom(Path copy) throws IOException;
  }

  public FileBackup(ServerGroup<S> cluster) {
    this.cluster = cluster;
    try {
      for (S server : cluster.servers) {
        server.saveTo(server.directory.resolve(name));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot take a backup. Is every node running?", e);
    }
  }

  @Override
  public void restore() {
    synchronized (cluster) {
      cluster.servers.forEach(Server::kill);
      try {
        for (S server : cluster.servers) {
          server.loadFrom(server.directory.resolve(name));
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot restore a backup", e);
      }
      cluster.heal();
    }
  }
}
