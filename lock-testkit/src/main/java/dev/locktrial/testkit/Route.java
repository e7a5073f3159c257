package dev.locktrial.testkit;

/**
 * One client's private way into a {@link Cluster}: a proxy for each server. Addresses that servers
 * announce are rewritten, so the client never leaves the route. As a {@link Link} it stands for all
 * of its proxies.
 */
public interface Route extends Link, AutoCloseable {
  /** A lock URL that goes through this route. */
  String url();

  /** The part of this route that leads to one node. */
  Link to(Node node);

  /** The part of this route that leads to the sentinels; none if the cluster has no sentinels. */
  Link toSentinels();

  /** Whether a fault is keeping bytes back now. */
  boolean isHoldingBytes();

  /** How many client connections are open. */
  int connections();

  @Override
  void close();
}
