package dev.locktrial.testkit;

/** A cluster with several masters, each of which serves some of the keys. */
public interface ShardedCluster extends Cluster {
  /** The master that serves a key; it waits for an election to end. */
  Node masterOf(String key);

  /** Like {@link #failOver()}, for any of the masters. */
  @Override
  Node failOver(Node master);
}
