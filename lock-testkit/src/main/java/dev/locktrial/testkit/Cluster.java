package dev.locktrial.testkit;

import java.nio.file.Path;
import java.util.List;

/** Real servers, running as child processes until closed. Thread-safe. */
public interface Cluster extends AutoCloseable {
  /** A lock URL that reaches the servers past every {@link Route}. */
  String url();

  /**
   * The certificate to trust, in PEM form, valid for 127.0.0.1 and localhost.
   *
   * @throws IllegalStateException if the cluster was started without TLS
   */
  Path caFile();

  /** The servers' version, such as {@code 7.0.15}. */
  String version();

  /** The servers that hold data, in a fixed order. Sentinels are not among them. */
  List<Node> nodes();

  /**
   * The master, leader or primary, as the live servers now report it; it waits for an election to
   * end. Where there are several, it is the first live one.
   */
  Node primary();

  /** Opens one client's own proxies to every server. They close with the cluster at the latest. */
  Route openRoute();

  /** Whether the cluster can go on after losing {@link #primary}. */
  boolean canFailOver();

  /**
   * Kills {@link #primary}, and returns once the cluster serves again without it. A fault on {@link
   * #replication} ends with the primary, and what it kept back is discarded.
   *
   * @return the killed node, which {@link Node#start} brings back as a member
   */
  Node failOver();

  /** The same, for a primary found earlier. After a break in replication, none may say it is. */
  Node failOver(Node primary);

  /** Whether the primary has peers that can take over while it lives. */
  boolean canSplitBrain();

  /**
   * Cuts the primary off from its peers and monitors but not from clients, and returns once another
   * node has taken over. {@link #heal} ends it.
   *
   * @return the old primary
   */
  Node splitBrain();

  /** The links that carry replication between the nodes; none if the nodes are independent. */
  Link replication();

  /**
   * Mends links between servers, resumes and starts every node, and waits until all are members.
   */
  void heal();

  /**
   * Points every open route at another cluster of the same kind and size, as when an address is
   * given to new servers. Each route keeps its URL and any fault on it, loses its connections, and
   * belongs to the replacement from then on. These servers keep running until they are closed.
   */
  default void moveRoutesTo(Cluster replacement) {
    throw new UnsupportedOperationException("This cluster cannot move its routes");
  }

  /**
   * Copies what the cluster stores now. Every node must be running. On PostgreSQL this closes the
   * clients' connections.
   */
  default Backup backUp() {
    throw new UnsupportedOperationException("This cluster cannot take a backup");
  }

  /** Stops every process and proxy, and deletes their files. Idempotent. */
  @Override
  void close();
}
