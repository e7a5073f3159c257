package dev.locktrial.testkit.proxy;

import dev.locktrial.testkit.Link;
import dev.locktrial.testkit.process.Poll;

/** A link whose fault the kit can set and read. */
public interface SwitchableLink extends Link {
  /** Each stands for the method of {@link Link} that brings it about. */
  enum State {
    HEALED,
    HOLDING_REPLIES,
    BLACK_HOLE,
    CUT
  }

  void setState(State state);

  /** Whether a fault is in force. */
  boolean isBroken();

  /** Whether bytes are being kept back now. */
  boolean isHoldingBytes();

  @Override
  default void blackHole() {
    setState(State.BLACK_HOLE);
  }

  @Override
  default void holdReplies() {
    setState(State.HOLDING_REPLIES);
  }

  @Override
  default void cut() {
    setState(State.CUT);
  }

  @Override
  default void heal() {
    setState(State.HEALED);
  }

  @Override
  default void awaitHeldBytes() {
    Poll.until("a broken link to keep bytes back", this::isHoldingBytes);
  }
}
