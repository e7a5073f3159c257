package dev.locktrial.engine;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.support.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A line of this service's waiters for one lock. However many wait here, the store sees one claim
 * at a time: a bid, which becomes a grant, which waiters take turns with or, if they are readers,
 * share, and which is then released.
 *
 * <p>Every event changes the state under the monitor, and {@link #advance} then decides what comes
 * next. I/O and waking callers are effects, which run after the monitor is left.
 */
final class Gate implements Waiter.Place {
  private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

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

  /** Set when an {@link Error} cut a step short. A plain write needs neither memory nor stack. */
  volatile boolean needsRepair;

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
    try {
      return addWaiter(waiter);
    } catch (Throwable e) {
      needsRepair = true;
      throw e;
    }
  }

  private boolean addWaiter(Waiter waiter) {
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
      waiter.place = this;
      waiters = with(waiters, waiter);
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
    runAll(todo);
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
    runAll(todo);
    return leaving;
  }

  synchronized boolean hasHolder(Predicate<GrantLease> kind) {
    return holders.stream().anyMatch(kind);
  }

  synchronized boolean foundBusyRecently() {
    return bid != null && bid.foundBusySince(line.now() - RECENT);
  }

  void wake() {
    change(() -> {
      if (bid != null) {
        bid.wake();
      }
    });
  }

  /** The store has granted a waiting claim unasked. */
  void offer(String claimId, StoreLine.Answer answer) {
    change(() -> {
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
    change(() -> {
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

  /**
   * Puts the gate in motion again after an {@link Error}, which may have dropped a timer, a request
   * or its answer. Waiters keep waiting and valid leases stay valid.
   */
  void repairIfNeeded() {
    Grant held;
    boolean stalled;
    List<Waiter> forgotten;
    synchronized (this) {
      held = grant;
      long now = line.now();
      forgotten = waiters.stream().filter(waiter -> waiter.isForgotten(now)).toList();
      stalled = bid != null ? bid.isStalled() : release != null && release.isStalled();
    }
    // The timers do not count a suspension of the machine, so this also reports that loss sooner.
    if (held != null && !held.isValid()) {
      lost(held);
    } else if (held != null) {
      held.renewIfStalled();
    }
    // A timer's task can fail before it has reached the gate, and so leave no mark.
    forgotten.forEach(waiter -> change(() -> giveUp(waiter)));
    if (needsRepair || stalled) {
      needsRepair = false;
      change(this::restart);
    }
  }

  private void restart() {
    holders.removeIf(GrantLease::hasEnded);
    for (Waiter waiter : List.copyOf(waiters)) {
      if (waiter.isWithdrawn()) {
        settle(waiter, waiter.cancelled());
      } else {
        setTimer(waiter);
      }
    }
    if (bid != null) {
      bid.stopResting();
      startRelease(bid.claim, NO_CALLER);
      bid = null;
    } else if (release != null) {
      // A store that never answers for a lapsed claim must not keep the next one from asking.
      boolean lapsed = release.isStalled();
      startRelease(release.claim, NO_CALLER);
      release = lapsed ? null : release;
    }
  }

  private void change(Runnable event) {
    try {
      List<Runnable> todo;
      synchronized (this) {
        event.run();
        todo = advance(NO_CALLER);
      }
      runAll(todo);
    } catch (Throwable e) {
      needsRepair = true;
      throw e;
    }
  }

  /** One that fails must not keep the others from running, since they may wake other callers. */
  private void runAll(List<Runnable> todo) {
    for (int i = 0; i < todo.size(); i++) {
      try {
        todo.get(i).run();
      } catch (Throwable e) {
        needsRepair = true;
        Failures.log(LOG, "A step of a lock failed, and is repaired within a second", e);
      }
    }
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
        try {
          waiters = with(waiters, next);
        } catch (Throwable e) {
          // One that came from a crowd now stands in no line.
          next.withdrawAfter(e);
          throw e;
        }
        admit(next, held);
      }
    }
    if (holders.isEmpty()) {
      held.end();
      startRelease(held.claim, callerWaitsUntil);
      grant = null;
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
      try {
        holders.add(lease);
        settle(waiter, new Outcome.Admitted(lease));
      } catch (Throwable e) {
        lease.abandon();
        throw e;
      }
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
      later(() ->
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
      unwanted.stopResting();
      if (unwanted.mayBeInStore()) {
        startRelease(unwanted.claim, NO_CALLER);
        bid = null;
        return;
      }
      bid = null;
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
      grant = new Grant(asked.claim, granted, won.sentAt(), target.lifetime(), line, this::lost);
      bid = null;
    }
    return bid == null;
  }

  private void answered(Bid asked, StoreLine.Answer answer) {
    if (asked != bid) {
      // A repair has released that claim.
      return;
    }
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
    change(() -> {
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
    later(() ->
        started.start(
            callerWaitsUntil, () -> change(() -> release = release == started ? null : release)));
  }

  private void setTimer(Waiter waiter) {
    if (waiter.timer != null) {
      waiter.timer.cancel();
    }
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
    if (waiters.contains(waiter)) {
      // This comes first, because it needs memory: a waiter that is out of line must be told.
      later(() -> waiter.end(outcome));
      waiters.remove(waiter);
      waiters = waiters.isEmpty() ? Collections.emptySet() : waiters;
      overdue.remove(waiter);
      if (waiter.timer != null) {
        waiter.timer.cancel();
      }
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
