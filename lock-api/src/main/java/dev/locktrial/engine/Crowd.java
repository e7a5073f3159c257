package dev.locktrial.engine;

import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * This service's waiters for a lock on which each needs a claim of its own. Only the first few ask
 * the store, each through its own gate, so that a long line costs the store no more than a short
 * one. It calls no gate under its monitor.
 */
final class Crowd implements Waiter.Place {
  /** Up to this many waiters in a service have their exact place among all services. */
  static final int MOST_ASKING = 64;

  private final Target target;
  private final Gates gates;
  private final int window;
  private final Set<Waiter> outside = new LinkedHashSet<>();
  private final Set<Gate> asking = new HashSet<>();
  private boolean refilling;
  private boolean retired;

  Crowd(Target target, Gates gates) {
    this.target = target;
    this.gates = gates;
    // No more can be granted in one turn than there are permits.
    window = target.passesToCrowd() ? Math.min(MOST_ASKING, target.mode().count()) : MOST_ASKING;
  }

  /** Returns false if this crowd has retired, and a new one is needed. */
  boolean enter(Waiter waiter) {
    Gate gate;
    synchronized (this) {
      if (retired) {
        return false;
      }
      boolean hasRoom = outside.isEmpty() && !refilling && asking.size() < window;
      if (!hasRoom && waiter.deadline != waiter.since) {
        waiter.place = this;
        outside.add(waiter);
        waiter.timer = gates.line.at(waiter.deadline, () -> endWait(waiter));
        return true;
      }
      gate = newGate();
    }
    sendIn(waiter, gate);
    return true;
  }

  /** Takes out the first waiter that has no claim, for the caller to settle. */
  synchronized @Nullable Waiter poll() {
    Iterator<Waiter> line = outside.iterator();
    Waiter first = line.hasNext() ? line.next() : null;
    return first != null && takeOut(first) ? first : null;
  }

  @Override
  public void dismiss(Waiter waiter, Outcome outcome) {
    if (takeOut(waiter)) {
      waiter.outcome().complete(outcome);
    }
  }

  /** If one that came earlier is being kept out, this one need not ask. */
  private void endWait(Waiter waiter) {
    List<Gate> ahead;
    synchronized (this) {
      ahead = List.copyOf(asking);
    }
    if (ahead.stream().anyMatch(Gate::foundBusyRecently)) {
      dismiss(waiter, new Outcome.Busy(target.name(), waiter.length()));
      return;
    }
    Gate gate;
    synchronized (this) {
      if (!takeOut(waiter)) {
        return;
      }
      gate = newGate();
    }
    sendIn(waiter, gate);
  }

  private synchronized boolean takeOut(Waiter waiter) {
    boolean wasOutside = outside.remove(waiter);
    if (wasOutside && waiter.timer != null) {
      waiter.timer.cancel();
    }
    return wasOutside;
  }

  private Gate newGate() {
    Gate gate = gates.newGateAside(target);
    asking.add(gate);
    return gate;
  }

  private void sendIn(Waiter waiter, Gate gate) {
    waiter.outcome().thenRun(() -> refill(gate));
    if (!gate.enter(waiter)) {
      waiter.outcome().complete(new Outcome.Unavailable(target.name(), Gates.CLOSED, null));
    }
  }

  /** One thread refills, in a loop: a store that answers at once would otherwise recurse. */
  private void refill(Gate answered) {
    synchronized (this) {
      asking.remove(answered);
      if (refilling) {
        return;
      }
      refilling = true;
    }
    while (true) {
      Waiter next;
      Gate gate;
      synchronized (this) {
        next = asking.size() < window ? poll() : null;
        if (next == null) {
          refilling = false;
          retired = asking.isEmpty();
          if (retired) {
            gates.retire(target, this);
          }
          return;
        }
        gate = newGate();
      }
      sendIn(next, gate);
    }
  }
}
