package dev.locktrial.engine;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One holder's turn with a grant. */
final class GrantLease implements Lease {
  private enum State {
    HELD,
    RELEASED,
    LOST
  }

  /** The thread that waited for it, if one did. */
  final @Nullable Thread taker;

  private final Gate gate;
  private final Grant grant;
  private final long token;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile State state = State.HELD;
  private @Nullable List<Runnable> listeners;

  GrantLease(Gate gate, Grant grant, @Nullable Thread taker) {
    this.gate = gate;
    this.grant = grant;
    this.taker = taker;
    this.token = grant.nextToken();
  }

  @Override
  public long fencingToken() {
    return token;
  }

  @Override
  public boolean isValid() {
    // The state is read last: after a hand-off the grant stays valid, for someone else.
    return grant.isValid() && state == State.HELD;
  }

  @Override
  public void onLost(Runnable listener) {
    Objects.requireNonNull(listener, "listener");
    synchronized (this) {
      if (state == State.HELD) {
        listeners = listeners == null ? new ArrayList<>(1) : listeners;
        listeners.add(listener);
      }
      if (state != State.LOST) {
        return;
      }
    }
    gate.callbacks().reportLoss(listener);
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    end(grant.isValid() ? State.RELEASED : State.LOST);
    if (state == State.LOST) {
      // The store is probably out of reach, and there is no hold left for it to confirm.
      gate.discard(this);
      throw lost();
    }
    // An interrupted holder must still release, and must still wait for the store to confirm.
    boolean interrupted = Thread.interrupted();
    try {
      if (gate.leave(this, grant)) {
        throw lost();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Releases a lease that its caller never saw, without waiting. */
  void discard() {
    closed.set(true);
    end(State.RELEASED);
    gate.discard(this);
  }

  void markLost() {
    end(State.LOST);
  }

  LeaseLostException lost() {
    String reason = Objects.requireNonNullElse(grant.lossReason(), "it is no longer held");
    return new LeaseLostException("The lease on " + gate.name + " was lost: " + reason);
  }

  @Override
  public String toString() {
    return "Lease[" + gate.name + ", token " + token + "]";
  }

  private void end(State ending) {
    List<Runnable> waiting;
    synchronized (this) {
      if (state != State.HELD) {
        return;
      }
      state = ending;
      waiting = listeners;
      listeners = null;
    }
    if (ending == State.LOST && waiting != null) {
      waiting.forEach(gate.callbacks()::reportLoss);
    }
  }
}
