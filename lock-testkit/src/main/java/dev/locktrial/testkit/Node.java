package dev.locktrial.testkit;

import dev.locktrial.url.Address;
import java.time.Duration;

/** One server of a {@link Cluster}. Each method returns once it has taken effect. */
public interface Node {
  /** Where the server itself listens. It stays the same across restarts. */
  Address address();

  boolean isRunning();

  /** Sends SIGKILL. */
  void kill();

  /** Starts a killed server with whatever it had made durable. */
  void start();

  /** Sends SIGSTOP. */
  void pause();

  /** Sends SIGCONT. */
  void resume();

  /**
   * Emulates a forward jump of this server's clock, by moving back every key's expiry on Redis and
   * every stored timestamp on PostgreSQL. ZooKeeper times its sessions by no wall clock.
   *
   * @return how many were moved
   */
  long moveExpiries(Duration jump);
}
