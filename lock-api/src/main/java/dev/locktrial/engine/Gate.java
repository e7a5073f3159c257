package dev.locktrial.engine;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A line of this service's waiters for one lock. However many wait here, the store sees one claim
 * at a time: a bid, which becomes a grant, which waiters take turns with or, if they are readers,
 * share, and which is then released.
 *
 * <p>Every event changes the state under the monitor, and {@link #advance} then decides what comes
 * next. I/O and waking callers are effects, which run after the monitor is left.
 */
final class Gate implements Waiter.Place {
  /** A "busy" this fresh answers a waiter with no request, while others keep the claim queued. */
  private static final long FRESH = Duration.ofMillis(50).toNanos();

  /** A "busy" this recent answers a waiter whose last request is slow. It spans one poll. */
  private static final long RECENT = Duration.ofMillis(850).toNanos();

  private static final OptionalLong NO_CALLER = OptionalLong.empty();

  final Target target;
  private final Gates gates;
  private final StoreLine line;
  private final CompletableFuture<Void> retired = new CompletableFuture<>();

  // Made only while needed, since a service may have a gate for each of very many held locks.
  private Set<Waiter> waiters = Collections.emptySet();
  private Set<Waiter> overdue = Collections.emptySet();

  private @Nullable Bid bid;
  private @Nullable Grant grant;
  private final List<GrantLease> holders = new ArrayList<>(1);
  private @Nullable Release release;
  private List<Runnable> effects = List.of();

  Gate(Target target, Gates gates) {
    this.target = target;
    this.gates = gates;
    this.line = gates.line;
  }

  Callbacks callbacks() {
    return gates.callbacks;
  }

  Usage usage() {
    return gates.usage;
  }

  long now() {
    return line.now();
  }

  /** Puts a waiter in line. Returns false if this gate takes no more, and a new one is needed. */
  boolean enter(Waiter waiter) {
    List<Runnable> todo;
    boolean asksItself;
    synchronized (this) {
      if (retired.isDone()) {
        return false;
      }
      if (target.admitsTogether() && isFull()) {
        gates.setAside(this);
        return false;
      }
      asksItself =
          Thread.currentThread().equals(waiter.thread)
              && bid == null
              && grant == null
              && release == null;
      waiters = with(waiters, waiter);
      waiter.place = this;
      if (gates.isClosed()) {
        settle(waiter, Gates.closed(target));
      } else if (waiter.isWithdrawn()) {
        settle(waiter, waiter.cancelled());
      } else if (line.now() - waiter.deadline >= 0) {
        markOverdue(waiter);
      }
      if (!asksItself) {
        setTimer(waiter);
      }
      todo = advance(asksItself ? OptionalLong.of(waiter.limit) : NO_CALLER);
    }
    todo.forEach(Runnable::run);
    // A caller that asks by itself is usually granted by now, and so never needs a timer.
    if (asksItself && !waiter.outcome().isDone()) {
      change(() -> setTimer(waiter));
    }
    return true;
  }

  @Override
  public void dismiss(Waiter waiter, Outcome outcome) {
    change(() -> settle(waiter, outcome));
  }

  /**
   * Ends a lease's turn. The grant is released unless it stays with other leases.
   *
   * @param callerWaitsUntil present if this thread may do the I/O, until that time
   */
  Leaving leave(GrantLease lease, Grant itsGrant, OptionalLong callerWaitsUntil) {
    List<Runnable> todo;
    Leaving leaving;
    synchronized (this) {
      boolean held = holders.remove(lease);
      todo = advance(held ? callerWaitsUntil : NO_CALLER);
      leaving = new Leaving(grant == itsGrant ? null : release, held);
    }
    todo.forEach(Runnable::run);
    return leaving;
  }

  synchronized boolean hasAdmitted(Thread thread) {
    return holders.stream().anyMatch(holder -> thread.equals(holder.taker));
  }

  synchronized boolean foundBusyRecently() {
    return bid != null && bid.foundBusySince(line.now() - RECENT);
  }

  void wake() {
    change(
        () -> {
          if (bid != null) {
            bid.wake();
          }
        });
  }

  /** The store has granted a waiting claim unasked. */
  void offer(String claimId, StoreLine.Answer answer) {
    change(
        () -> {
          if (bid != null && bid.claim.id().equals(claimId)) {
            bid.offer(answer);
            accept(bid);
          }
        });
  }

  /** The store says that a claim's grant is gone. */
  void revoke(String claimId, String reason) {
    Grant revoked;
    synchronized (this) {
      if (bid != null && bid.claim.id().equals(claimId)) {
        bid.spoil();
      }
      revoked = grant != null && grant.claim.id().equals(claimId) ? grant : null;
    }
    if (revoked != null) {
      revoked.lose(reason);
    }
  }

  void shutDown() {
    change(
        () -> {
          for (Waiter waiter : List.copyOf(waiters)) {
            settle(waiter, Gates.closed(target));
          }
          Grant held = grant;
          if (held != null) {
            later(() -> held.lose(Gates.CLOSED));
          }
        });
  }

  boolean awaitRetirement() {
    return Release.awaitQuietly(retired, Release.PATIENCE);
  }

  private void change(Runnable event) {
    List<Runnable> todo;
    synchronized (this) {
      event.run();
      todo = advance(NO_CALLER);
    }
    todo.forEach(Runnable::run);
  }

  /** Takes the next step, and returns the effects to run outside the monitor. */
  private List<Runnable> advance(OptionalLong callerWaitsUntil) {
    if (grant != null) {
      useGrant(grant, callerWaitsUntil);
    } else if (release == null) {
      // A new claim waits for the last release, or it would queue behind this service's own.
      pursueGrant(callerWaitsUntil);
    }
    List<Runnable> todo = effects;
    effects = List.of();
    return todo;
  }

  /** A newcomer who joined an old grant would overtake the writers that have queued since. */
  private boolean isFull() {
    return grant == null ? waiters.size() >= Grant.MOST_LEASES : !grant.admitsAnother();
  }

  private void useGrant(Grant held, OptionalLong callerWaitsUntil) {
    if (target.admitsTogether()) {
      while (!waiters.isEmpty() && held.isLive()) {
        admit(waiters.iterator().next(), held);
      }
    } else if (holders.isEmpty() && held.admitsAnother()) {
      Waiter next = waiters.isEmpty() ? gates.heirOf(target) : waiters.iterator().next();
      if (next != null) {
        waiters = with(waiters, next);
        admit(next, held);
      }
    }
    if (holders.isEmpty()) {
      held.end();
      grant = null;
      startRelease(held.claim, callerWaitsUntil);
      return;
    }
    if (!overdue.isEmpty() && held.isLive()) {
      List.copyOf(overdue).forEach(this::settleAsBusy);
    }
  }

  private void admit(Waiter waiter, Grant held) {
    GrantLease sponsor = target.sponsor();
    if (gates.isClosed()) {
      // Closing releases other gates' grants first, and one of those may have made room for this.
      settle(waiter, Gates.closed(target));
    } else if (sponsor != null && !sponsor.isLive()) {
      // Another writer may have come in between, so this would be no downgrade.
      settle(waiter, new Outcome.Lost(sponsor));
    } else {
      GrantLease lease = new GrantLease(this, held, waiter.thread);
      holders.add(lease);
      settle(waiter, new Outcome.Admitted(lease));
    }
  }

  private void pursueGrant(OptionalLong callerWaitsUntil) {
    if (waiters.isEmpty()) {
      windDown();
      return;
    }
    if (bid == null) {
      bid = new Bid(line.newClaim(target), line, this::wake);
      gates.directory.add(bid.claim.id(), this);
    }
    Bid asking = bid;
    Operation operation = asking.ask(hasPatientWaiter());
    if (operation != null) {
      later(
          () ->
              line.send(
                  operation,
                  asking.claim,
                  callerWaitsUntil,
                  answer -> change(() -> answered(asking, answer))));
    }
  }

  private void windDown() {
    Bid unwanted = bid;
    if (unwanted != null) {
      if (unwanted.isAsking()) {
        return;
      }
      bid = null;
      unwanted.stopResting();
      if (unwanted.mayBeInStore()) {
        startRelease(unwanted.claim, NO_CALLER);
        return;
      }
      gates.directory.remove(unwanted.claim.id());
    }
    gates.retire(this);
    retired.complete(null);
  }

  /** Turns the bid into a grant, if it has won one. */
  private boolean accept(Bid asked) {
    StoreLine.Answer won = asked.winningAnswer();
    if (won != null && won.reply() instanceof Reply.Granted granted) {
      asked.stopResting();
      bid = null;
      grant = new Grant(asked.claim, granted, won.sentAt(), target.lifetime(), line, this::lost);
    }
    return bid == null;
  }

  private void answered(Bid asked, StoreLine.Answer answer) {
    asked.answered(answer);
    if (accept(asked)) {
      return;
    }
    if (answer.reply() instanceof Reply.Disagreed disagreed) {
      Outcome refusal = new Outcome.Disagreed(target, disagreed.count());
      List.copyOf(waiters).forEach(waiter -> settle(waiter, refusal));
    }
    // The last waiter leaves only once its claim has left the store's queue, where it would block
    // others for a moment after the call had returned.
    boolean mayLeave = hasPatientWaiter() || !asked.mayBeInStore();
    for (Waiter waiter : List.copyOf(overdue)) {
      if (mayLeave && asked.foundBusySince(waiter.since)) {
        settleAsBusy(waiter);
      } else if (asked.foundWithheldSince(waiter.since)) {
        settle(waiter, asked.unavailable(target.name()));
      } else if (answer.failure() == null) {
        asked.wake();
      }
    }
  }

  private void lost(Grant gone) {
    change(
        () -> {
          if (grant == gone) {
            holders.forEach(lease -> later(lease::markLost));
            holders.clear();
          }
        });
  }

  private void startRelease(Claim claim, OptionalLong callerWaitsUntil) {
    gates.directory.remove(claim.id());
    Release started = new Release(claim, line);
    release = started;
    later(() -> started.start(callerWaitsUntil, () -> change(() -> release = null)));
  }

  private void setTimer(Waiter waiter) {
    if (overdue.contains(waiter)) {
      waiter.timer = line.at(waiter.limit, () -> change(() -> giveUp(waiter)));
    } else if (waiters.contains(waiter)) {
      waiter.timer = line.at(waiter.deadline, () -> change(() -> endWait(waiter)));
    }
  }

  private void endWait(Waiter waiter) {
    if (waiters.contains(waiter)) {
      markOverdue(waiter);
      setTimer(waiter);
    }
  }

  private void markOverdue(Waiter waiter) {
    overdue = with(overdue, waiter);
    if (hasPatientWaiter() && foundBusyWithin(FRESH, waiter)) {
      settleAsBusy(waiter);
    } else if (bid != null) {
      bid.wake();
    }
  }

  private void giveUp(Waiter waiter) {
    if (foundBusyWithin(RECENT, waiter)) {
      settleAsBusy(waiter);
    } else {
      settle(
          waiter,
          bid == null ? Bid.unanswered(target.name(), line) : bid.unavailable(target.name()));
    }
  }

  private boolean foundBusyWithin(long nanos, Waiter waiter) {
    return bid != null
        && bid.foundBusySince(waiter.since)
        && bid.foundBusySince(line.now() - nanos);
  }

  private boolean hasPatientWaiter() {
    return waiters.size() > overdue.size();
  }

  private void settleAsBusy(Waiter waiter) {
    settle(waiter, new Outcome.Busy(target.name(), waiter.length()));
  }

  private void settle(Waiter waiter, Outcome outcome) {
    if (waiters.remove(waiter)) {
      waiters = waiters.isEmpty() ? Collections.emptySet() : waiters;
      overdue.remove(waiter);
      if (waiter.timer != null) {
        waiter.timer.cancel();
      }
      later(() -> waiter.outcome().complete(outcome));
    }
  }

  private static Set<Waiter> with(Set<Waiter> set, Waiter waiter) {
    Set<Waiter> writable = set.isEmpty() ? new LinkedHashSet<>(2) : set;
    writable.add(waiter);
    return writable;
  }

  private void later(Runnable effect) {
    effects = effects.isEmpty() ? new ArrayList<>(2) : effects;
    effects.add(effect);
  }
}
