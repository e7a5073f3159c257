package dev.locktrial.testkit;

import dev.locktrial.spi.Address;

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
}
