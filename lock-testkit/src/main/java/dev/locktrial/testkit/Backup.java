package dev.locktrial.testkit;

/** What a {@link Cluster} stored at one moment. It lasts until that cluster is closed. */
public interface Backup {
  /**
   * Puts the whole cluster back to that moment, and returns once it serves again. Every client
   * loses its connections. It may be called many times.
   */
  void restore();
}
