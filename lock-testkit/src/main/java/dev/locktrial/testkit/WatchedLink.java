package dev.locktrial.testkit;

/** A link whose state the kit can read. */
interface WatchedLink extends Link {
  /** Whether a fault is in force. */
  boolean isBroken();

  /** Whether bytes are being kept back now. */
  boolean isHoldingBytes();

  @Override
  default void awaitHeldBytes() {
    Poll.until("a broken link to keep bytes back", this::isHoldingBytes);
  }
}
