package dev.locktrial.testkit;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The fault that is in force on a set of connections. A connection may pass several valves. */
final class Valve implements WatchedLink {
  private enum State {
    OPEN,
    HOLDING_REPLIES,
    BLACK_HOLE,
    CUT
  }

  private final Set<Relay> relays = ConcurrentHashMap.newKeySet();
  private volatile State state = State.OPEN;

  synchronized void add(Relay relay) {
    relays.add(relay);
    if (state == State.CUT) {
      relay.close();
    }
  }

  void remove(Relay relay) {
    relays.remove(relay);
  }

  boolean stops(Relay.Direction direction) {
    State now = state;
    return now != State.OPEN
        && (now != State.HOLDING_REPLIES || direction == Relay.Direction.REPLY);
  }

  int connections() {
    return (int) relays.stream().filter(Relay::hasClient).count();
  }

  @Override
  public void blackHole() {
    turn(State.BLACK_HOLE);
  }

  @Override
  public void holdReplies() {
    turn(State.HOLDING_REPLIES);
  }

  @Override
  public void cut() {
    turn(State.CUT);
  }

  @Override
  public void heal() {
    turn(State.OPEN);
  }

  @Override
  public boolean isBroken() {
    return state != State.OPEN;
  }

  @Override
  public boolean isHoldingBytes() {
    return relays.stream().anyMatch(relay -> relay.isHeldBy(this));
  }

  private synchronized void turn(State next) {
    state = next;
    relays.forEach(next == State.CUT ? Relay::close : Relay::wake);
  }
}
