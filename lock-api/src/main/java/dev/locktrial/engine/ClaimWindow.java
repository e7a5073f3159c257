package dev.locktrial.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This service's waiters for a lock on which each needs a claim of its own. Only the first few ask
 * the store, each through a queue of its own, so that a long line costs the store no more than a
 * short one. It calls no queue under its monitor. Thread-safe.
 */
final class ClaimWindow {
  /** Up to this many waiters in a service have their exact place among all services. */
  private static final int MOST_ASKING = 64;

  private final StoreClient store;
  private final Supplier<LocalQueue> newQueue;
  private final Consumer<ClaimWindow> forget;
  private final int size;

  /**
   * How many may ask at once whose time is up. It is one more than can be granted, since one "busy"
   * answers the rest. A store that takes a lock's claims in turn could not answer many in time.
   */
  private final int mostTrying;

  /** Those who have no claim yet. */
  @GuardedBy("this")
  private final Waiters waiters;

  @GuardedBy("this")
  private final Set<LocalQueue> asking = new HashSet<>();

  /** Those of {@link #asking} whose waiter's time was up when it began to ask. */
  @GuardedBy("this")
  private final Set<LocalQueue> trying = new HashSet<>();

  @GuardedBy("this")
  private boolean refilling;

  @GuardedBy("this")
  private boolean retired;

  /** When a waiter that was told "busy" began to ask. It answers all whose wait ended earlier. */
  private volatile long lastRefusedAsking;

  ClaimWindow(
      Target target,
      StoreClient store,
      Supplier<LocalQueue> newQueue,
      Consumer<ClaimWindow> forget) {
    this.store = store;
    this.newQueue = newQueue;
    this.forget = forget;
    // More claims than there are permits could not be granted at once.
    this.size =
        target.sharing() == Sharing.PER_PERMIT
            ? Math.min(MOST_ASKING, target.mode().count())
            : MOST_ASKING;
    this.mostTrying = Math.min(MOST_ASKING, target.mode().count()) + 1;
    this.waiters = new Waiters(store, this::review);
    this.lastRefusedAsking = store.now() - 1;
  }

  /** Returns false if this window has retired, and a new one is needed. */
  boolean enter(Waiter waiter) {
    LocalQueue queue;
    synchronized (this) {
      if (retired) {
        return false;
      }
      if (waiters.size() > 0 || refilling || asking.size() >= size || !hasRoomFor(waiter)) {
        waiters.add(waiter);
        waiters.setTimer(waiter);
        return true;
      }
      queue = openQueue(waiter);
    }
    ask(waiter, queue);
    return true;
  }

  /** Takes out the first waiter that has no claim. Its wait is then the caller's to end. */
  synchronized @Nullable Waiter take() {
    Waiter first = waiters.first();
    if (first != null) {
      waiters.remove(first);
    }
    return first;
  }

  /** Makes up for a refill or a timer that an {@link Error} dropped. */
  void repair() {
    List<Waiter> forgotten;
    synchronized (this) {
      forgotten = waiters.forgotten();
    }
    forgotten.forEach(this::review);
    refill(null);
  }

  /** Follows a waiter's timer or its cancellation. */
  private void review(Waiter waiter) {
    // If someone who came earlier is being kept out, this one need not ask for itself.
    boolean keptOut =
        !waiter.isCancelled() && askingNow().stream().anyMatch(LocalQueue::foundBusyRecently);
    LocalQueue queue = null;
    synchronized (this) {
      Waiters.Need need = waiters.review(waiter);
      // A refill that is under way will come to it, and serves earlier waiters first.
      if (need == Waiters.Need.LAST_ATTEMPT && !keptOut && !refilling && hasRoomFor(waiter)) {
        queue = openQueue(waiter);
      } else if (need == Waiters.Need.NOTHING || (need == Waiters.Need.LAST_ATTEMPT && !keptOut)) {
        waiters.setTimer(waiter);
        return;
      }
      waiters.remove(waiter);
    }
    if (queue != null) {
      ask(waiter, queue);
    } else if (waiter.isCancelled()) {
      waiter.end(new Outcome.Cancelled(waiter.name));
    } else {
      waiter.end(keptOut ? waiter.busy() : PendingClaim.unanswered(waiter.name, store));
    }
  }

  private synchronized List<LocalQueue> askingNow() {
    return List.copyOf(asking);
  }

  @GuardedBy("this")
  private boolean hasRoomFor(Waiter waiter) {
    return isOutOfTime(waiter)
        ? asking.size() < MOST_ASKING && trying.size() < mostTrying
        : asking.size() < size;
  }

  private boolean isOutOfTime(Waiter waiter) {
    return store.now() - waiter.deadline >= 0;
  }

  /** Takes out the first waiter if there is room for it, or else the first that is overdue. */
  @GuardedBy("this")
  private @Nullable Waiter takeIfRoom() {
    Waiter next = waiters.first();
    if (next != null && !hasRoomFor(next)) {
      next = waiters.firstOverdue();
    }
    if (next == null || !hasRoomFor(next)) {
      return null;
    }
    waiters.remove(next);
    return next;
  }

  @GuardedBy("this")
  private LocalQueue openQueue(Waiter waiter) {
    LocalQueue queue = newQueue.get();
    asking.add(queue);
    if (isOutOfTime(waiter)) {
      trying.add(queue);
    }
    return queue;
  }

  private void ask(Waiter waiter, LocalQueue queue) {
    try {
      long began = store.now();
      waiter.outcome.thenAccept(outcome -> {
        if (outcome instanceof Outcome.Busy) {
          lastRefusedAsking = began;
        }
        refill(queue);
      });
      // Only the closing of the service retires a queue before its first waiter.
      if (!queue.enter(waiter)) {
        waiter.end(Outcome.closed(waiter.name));
      }
    } catch (Throwable e) {
      waiter.cancelAfter(e);
      refill(queue);
      queue.shutDown();
    }
  }

  /** One thread refills, in a loop, or a store that answers at once would make it recurse. */
  private void refill(@Nullable LocalQueue answered) {
    synchronized (this) {
      asking.remove(answered);
      trying.remove(answered);
      if (refilling) {
        return;
      }
      refilling = true;
    }
    while (true) {
      Waiter next = null;
      try {
        LocalQueue queue;
        synchronized (this) {
          next = takeIfRoom();
          if (next == null) {
            refilling = false;
            retired = asking.isEmpty();
            if (retired) {
              forget.accept(this);
            }
            return;
          }
          queue = lastRefusedAsking - next.deadline > 0 ? null : openQueue(next);
        }
        if (queue == null) {
          next.end(next.busy());
        } else {
          ask(next, queue);
        }
      } catch (Throwable e) {
        synchronized (this) {
          refilling = false;
        }
        if (next != null) {
          next.cancelAfter(e);
        }
        throw e;
      }
    }
  }
}
