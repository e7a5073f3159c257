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

  /** When a waiter began to ask that was then told "busy". That answers all who were overdue. */
  private volatile long lastRefusedAsking;

  Crowd(Target target, Gates gates) {
    this.target = target;
    this.gates = gates;
    lastRefusedAsking = gates.line.now() - 1;
    // No more can be granted in one turn than there are permits.
    window = target.passesToCrowd() ? Math.min(MOST_ASKING, target.mode().count()) : MOST_ASKING;
  }

  /** Returns false if this crowd has retired, and a new one is needed. */
  boolean enter(Waiter waiter) {
    Gate gate = null;
    synchronized (this) {
      if (retired) {
        return false;
      }
      if (outside.isEmpty() && !refilling && asking.size() < window) {
        gate = newGate();
      } else {
        waiter.place = this;
        outside.add(waiter);
        waiter.timer = gates.line.at(waiter.deadline, () -> endWait(waiter));
      }
    }
    if (gate != null) {
      sendIn(waiter, gate);
    }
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

  /** The waiter is owed a last answer. If one that came earlier is kept out, it need not ask. */
  private void endWait(Waiter waiter) {
    if (isKeptOut()) {
      dismiss(waiter, busy(waiter));
      return;
    }
    Gate gate;
    synchronized (this) {
      if (!outside.contains(waiter)) {
        return;
      }
      if (asking.size() >= MOST_ASKING) {
        waiter.timer = gates.line.at(waiter.limit, () -> giveUp(waiter));
        return;
      }
      gate = newGate();
      takeOut(waiter);
    }
    sendIn(waiter, gate);
  }

  private void giveUp(Waiter waiter) {
    dismiss(waiter, isKeptOut() ? busy(waiter) : Bid.unanswered(target.name(), gates.line));
  }

  private boolean isKeptOut() {
    List<Gate> ahead;
    synchronized (this) {
      ahead = List.copyOf(asking);
    }
    return ahead.stream().anyMatch(Gate::foundBusyRecently);
  }

  private Outcome busy(Waiter waiter) {
    return new Outcome.Busy(target.name(), waiter.length());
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

  /** Makes up for a refill or a timer's task that an {@link Error} cut short. */
  void repair() {
    long now = gates.line.now();
    List<Waiter> forgotten;
    synchronized (this) {
      forgotten = outside.stream().filter(waiter -> waiter.isForgotten(now)).toList();
    }
    forgotten.forEach(this::giveUp);
    refill(null);
  }

  private void sendIn(Waiter waiter, Gate gate) {
    long sentIn = gates.line.now();
    try {
      waiter
          .outcome()
          .thenAccept(outcome -> {
            if (outcome instanceof Outcome.Busy) {
              lastRefusedAsking = sentIn;
            }
            refill(gate);
          });
      if (!gate.enter(waiter)) {
        waiter.outcome().complete(Gates.closed(target));
      }
    } catch (Throwable e) {
      waiter.withdrawAfter(e);
      gate.needsRepair = true;
      refill(gate);
    }
  }

  /** One thread refills, in a loop: a store that answers at once would otherwise recurse. */
  private void refill(@Nullable Gate answered) {
    synchronized (this) {
      asking.remove(answered);
      if (refilling) {
        return;
      }
      refilling = true;
    }
    while (true) {
      Waiter next = null;
      try {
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
          boolean alreadyAnswered = lastRefusedAsking - next.deadline > 0;
          gate = alreadyAnswered ? null : newGate();
        }
        if (gate == null) {
          next.outcome().complete(busy(next));
        } else {
          sendIn(next, gate);
        }
      } catch (Throwable e) {
        synchronized (this) {
          refilling = false;
        }
        if (next != null) {
          next.withdrawAfter(e);
        }
        throw e;
      }
    }
  }
}
