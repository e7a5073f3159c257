package dev.locktrial.testkit.proxy;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Sets one fault on a set of connections. A connection may belong to several switches. */
public final class FaultSwitch implements SwitchableLink {
  private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
  private volatile State state = State.HEALED;

  synchronized void add(ProxiedConnection connection) {
    connections.add(connection);
    if (state == State.CUT) {
      connection.close();
    }
  }

  void remove(ProxiedConnection connection) {
    connections.remove(connection);
  }

  boolean stops(ProxiedConnection.Direction direction) {
    State now = state;
    return now != State.HEALED
        && (now != State.HOLDING_REPLIES || direction == ProxiedConnection.Direction.REPLY);
  }

  public int connections() {
    return (int) connections.stream().filter(ProxiedConnection::hasClient).count();
  }

  @Override
  public boolean isBroken() {
    return state != State.HEALED;
  }

  @Override
  public boolean isHoldingBytes() {
    return connections.stream().anyMatch(connection -> connection.isHeldBy(this));
  }

  @Override
  public synchronized void setState(State next) {
    state = next;
    connections.forEach(next == State.CUT ? ProxiedConnection::close : ProxiedConnection::wake);
  }
}
