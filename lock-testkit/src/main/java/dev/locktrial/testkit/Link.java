package dev.locktrial.testkit;

/** Network connections that a test can break. Each state also applies to new connections. */
public interface Link {
  /** Delivers nothing in either direction, not even a close, until healed. Nothing is lost. */
  void blackHole();

  /** Delivers requests, and keeps replies back until healed. */
  void holdReplies();

  /** Closes every connection, discarding what was kept back, and refuses new ones until healed. */
  void cut();

  /** Waits until bytes are being kept back, which shows that the fault has caught something. */
  void awaitHeldBytes();

  /** Delivers what was kept back, and works normally again. */
  void heal();
}
