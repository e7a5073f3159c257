package dev.locktrial.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.locktrial.engine.runtime.Interrupts;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.StoreEvents;
import dev.locktrial.support.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This service's waiters for one lock, and the one claim that the store sees for all of them.
 * docs/architecture.md lists its states. Thread-safe.
 *
 * <p>An event changes the state, and {@link #decide} works out what comes next before the monitor
 * is left, so no thread sees a step half done. Sending a request and waking a caller are
 * <em>effects</em>, which run after that. The order of monitors is a queue, then a {@code
 * ClaimWindow} or a {@link Grant}.
 */
final class LocalQueue implements GrantLease.Owner, StoreEvents {
  private static final Logger LOG = LoggerFactory.getLogger(LocalQueue.class);

  private static final OptionalLong NO_CALLER = OptionalLong.empty();

  /** What a queue needs from the service that it belongs to. */
  interface Registry {
    boolean isClosed();

    /** Has newcomers go to another queue. */
    void setAside(LocalQueue queue);

    void forget(LocalQueue queue);

    /** Takes the next waiter that has no claim yet out of the target's {@code ClaimWindow}. */
    @Nullable Waiter takeFromWindow(Target target);
  }

  private sealed interface State {}

  private record Idle() implements State {}

  private record Claiming(PendingClaim pending) implements State {}

  private record Holding(Grant grant, List<GrantLease> leases) implements State {}

  /** A new claim waits for this, or it would queue behind the service's own. */
  private record Releasing(Release release) implements State {}

  /** It has been forgotten, and takes no more waiters. */
  private record Retired() implements State {}

  private static final State IDLE = new Idle();

  final Target target;
  private final StoreClient store;
  private final ClaimDirectory directory;
  private final Listeners listeners;
  private final Registry registry;
  private final CompletableFuture<Void> retired = new CompletableFuture<>();

  @GuardedBy("this")
  private final Waiters waiters;

  @GuardedBy("this")
  private State state = IDLE;

  @GuardedBy("this")
  private List<Runnable> effects = List.of();

  /** An {@link Error} cut a step short, so a request may never be sent. */
  private volatile boolean damaged;

  LocalQueue(
      Target target,
      StoreClient store,
      ClaimDirectory directory,
      Listeners listeners,
      Registry registry) {
    this.target = target;
    this.store = store;
    this.directory = directory;
    this.listeners = listeners;
    this.registry = registry;
    this.waiters = new Waiters(store, waiter -> handle(() -> review(waiter)));
  }

  /** Puts a waiter in line. Returns false if this queue takes no more, and a new one is needed. */
  boolean enter(Waiter waiter) {
    List<Runnable> todo;
    boolean asksItself;
    synchronized (this) {
      if (state instanceof Retired) {
        return false;
      }
      if (target.sharing() == Sharing.TOGETHER && isFull()) {
        registry.setAside(this);
        return false;
      }
      // A caller that finds the queue idle does the round trip on its own thread.
      asksItself = Thread.currentThread().equals(waiter.thread) && state instanceof Idle;
      waiters.add(waiter);
      if (registry.isClosed()) {
        finish(waiter, Outcome.closed(target.name()));
      }
      attendTo(waiter);
      if (!asksItself) {
        waiters.setTimer(waiter);
      }
      todo = decide(asksItself ? OptionalLong.of(waiter.limit) : NO_CALLER);
    }
    run(todo);
    // Such a caller has usually been granted by now, and so never needs a timer.
    if (asksItself && !waiter.outcome.isDone()) {
      handle(() -> review(waiter));
    }
    return true;
  }

  @Override
  public @Nullable Release leave(GrantLease lease, OptionalLong callerWaitsUntil) {
    List<Runnable> todo;
    Release release;
    synchronized (this) {
      boolean held = state instanceof Holding holding && holding.leases.remove(lease);
      todo = decide(held ? callerWaitsUntil : NO_CALLER);
      release = held && state instanceof Releasing releasing ? releasing.release : null;
    }
    run(todo);
    return release;
  }

  @Override
  public void wake(String claimId) {
    wakeAll();
  }

  @Override
  public void wakeAll() {
    handle(this::wakeClaim);
  }

  @Override
  public void granted(String claimId, Reply.Granted grant, long askedAt) {
    handle(() -> passedOn(claimId, new Answer(askedAt, grant, null)));
  }

  @Override
  public void lost(String claimId, String reason) {
    Grant revoked;
    synchronized (this) {
      if (state instanceof Claiming(PendingClaim pending) && pending.claim.id().equals(claimId)) {
        pending.revoke();
      }
      revoked = grant();
    }
    if (revoked != null && revoked.claim.id().equals(claimId)) {
      revoked.lose(reason);
    }
  }

  synchronized boolean hasLease(Predicate<GrantLease> kind) {
    return state instanceof Holding holding && holding.leases.stream().anyMatch(kind);
  }

  synchronized boolean foundBusyRecently() {
    return state instanceof Claiming(PendingClaim pending) && pending.foundBusyRecently();
  }

  /** Fails every waiter, and ends every lease as lost. */
  void shutDown() {
    handle(this::endAll);
  }

  boolean awaitRetirement() {
    return Interrupts.awaitQuietly(retired, Release.PATIENCE);
  }

  /**
   * Makes up for a timer, a request or an answer that an {@link Error} dropped. Waiters keep
   * waiting and valid leases stay valid.
   */
  void repair() {
    Grant grant = grant();
    // The timers do not count a suspension of the machine, so this also reports that loss sooner.
    if (grant != null && !grant.isValid()) {
      handle(() -> grantLost(grant));
    } else if (grant != null) {
      grant.renewIfStalled();
    }
    if (!awaitsFirstWaiter()) {
      handle(this::resume);
    }
  }

  /** Such a queue would retire if it took a step now. */
  private synchronized boolean awaitsFirstWaiter() {
    return state instanceof Idle && waiters.size() == 0 && !damaged;
  }

  /**
   * Runs an event and the step after it. The events follow below. They are {@code synchronized} as
   * well, because the check of {@code @GuardedBy} cannot see through a lambda.
   */
  private void handle(Runnable event) {
    List<Runnable> todo;
    synchronized (this) {
      try {
        event.run();
      } catch (Throwable e) {
        damaged = true;
        throw e;
      }
      todo = decide(NO_CALLER);
    }
    run(todo);
  }

  /** Follows a waiter's timer or its cancellation. */
  private synchronized void review(Waiter waiter) {
    attendTo(waiter);
    waiters.setTimer(waiter);
  }

  private synchronized void wakeClaim() {
    if (state instanceof Claiming(PendingClaim pending)) {
      pending.wake();
    }
  }

  private synchronized void answered(PendingClaim pending, Answer answer) {
    // If it is another, a repair has released that claim.
    if (pending() == pending && !hold(pending, pending.answered(answer))) {
      answerOverdueWaiters(pending, answer);
    }
  }

  private synchronized void passedOn(String claimId, Answer grant) {
    if (state instanceof Claiming(PendingClaim pending) && pending.claim.id().equals(claimId)) {
      hold(pending, pending.passedOn(grant));
    }
  }

  private synchronized void grantLost(Grant gone) {
    if (state instanceof Holding holding && holding.grant == gone) {
      for (GrantLease lease : holding.leases) {
        later(lease::markLost);
      }
      holding.leases.clear();
    }
  }

  private synchronized void released(Release done) {
    if (state instanceof Releasing(Release release) && release == done) {
      state = IDLE;
    }
  }

  private synchronized void endAll() {
    finishAll(Outcome.closed(target.name()));
    if (state instanceof Holding holding) {
      later(() -> holding.grant.lose(Outcome.CLOSED));
    }
  }

  private synchronized void resume() {
    switch (state) {
      case Claiming(PendingClaim pending) when damaged || pending.isStalled() -> {
        pending.stopResting();
        release(pending.claim, NO_CALLER);
      }
      case Holding holding -> holding.leases.removeIf(GrantLease::isAbandoned);
      case Releasing(Release release) when damaged || release.isStalled() -> {
        release(release.claim, NO_CALLER);
        // A store that never answers for a lapsed claim must not keep the next one from asking.
        state = release.isStalled() ? IDLE : state;
      }
      default -> {}
    }
    damaged = false;
    waiters.forgotten().forEach(this::review);
  }

  /** One that fails must not keep the others from running, since they may wake other callers. */
  private void run(List<Runnable> todo) {
    for (int i = 0; i < todo.size(); i++) {
      try {
        todo.get(i).run();
      } catch (Throwable e) {
        damaged = true;
        Failures.log(LOG, "A step of a lock failed, and is repaired within a second", e);
      }
    }
  }

  /**
   * Takes the next step, and returns the effects to run outside the monitor.
   *
   * @param callerWaitsUntil present if this thread may do the I/O, until that time
   */
  @GuardedBy("this")
  private List<Runnable> decide(OptionalLong callerWaitsUntil) {
    try {
      switch (state) {
        case Idle _ when waiters.size() == 0 -> retire();
        case Idle _ -> ask(newClaim(), callerWaitsUntil);
        case Claiming(PendingClaim pending) when waiters.size() == 0 -> withdraw(pending);
        case Claiming(PendingClaim pending) -> ask(pending, callerWaitsUntil);
        case Holding holding -> share(holding, callerWaitsUntil);
        case Releasing _, Retired _ -> {}
      }
    } catch (Throwable e) {
      damaged = true;
      throw e;
    }
    List<Runnable> todo = effects;
    effects = List.of();
    return todo;
  }

  @GuardedBy("this")
  private PendingClaim newClaim() {
    PendingClaim pending = new PendingClaim(target.claim(store.newClaimId()), store, this::wakeAll);
    state = new Claiming(pending);
    directory.add(pending.claim.id(), this);
    return pending;
  }

  @GuardedBy("this")
  private void ask(PendingClaim pending, OptionalLong callerWaitsUntil) {
    Operation operation = pending.ask(waiters.anyHasTimeLeft());
    if (operation != null) {
      Consumer<Answer> whenDone = answer -> handle(() -> answered(pending, answer));
      later(() -> store.send(operation, pending.claim, callerWaitsUntil, whenDone));
    }
  }

  /** It waits for a request that is on its way, which the release must not overtake. */
  @GuardedBy("this")
  private void withdraw(PendingClaim pending) {
    if (pending.isAsking()) {
      return;
    }
    pending.stopResting();
    if (pending.mayBeInStore()) {
      release(pending.claim, NO_CALLER);
    } else {
      directory.remove(pending.claim.id());
      retire();
    }
  }

  /** Returns whether the answer is a grant, which the queue then holds. */
  @GuardedBy("this")
  private boolean hold(PendingClaim pending, @Nullable Answer answer) {
    if (answer == null || !(answer.reply() instanceof Reply.Granted granted)) {
      return false;
    }
    pending.stopResting();
    Consumer<Grant> whenLost = gone -> handle(() -> grantLost(gone));
    Grant grant =
        new Grant(pending.claim, granted, answer.sentAt(), target.lifetime(), store, whenLost);
    state = new Holding(grant, new ArrayList<>(1));
    return true;
  }

  /** Gives leases to as many waiters as the kind allows, and releases a grant that nobody has. */
  @GuardedBy("this")
  private void share(Holding holding, OptionalLong callerWaitsUntil) {
    while (target.sharing().admits(holding.grant, holding.leases.size())) {
      Waiter next = waiters.size() > 0 ? waiters.first() : registry.takeFromWindow(target);
      if (next == null) {
        break;
      }
      admit(next, holding);
    }
    if (holding.leases.isEmpty()) {
      holding.grant.stopRenewing();
      release(holding.grant.claim, callerWaitsUntil);
    } else if (holding.grant.isLive()) {
      for (Waiter waiter : waiters.overdue()) {
        finish(waiter, waiter.busy());
      }
    }
  }

  @GuardedBy("this")
  private void admit(Waiter waiter, Holding holding) {
    Target.Sponsor sponsor = target.sponsor();
    GrantLease lease = null;
    try {
      if (!waiters.contains(waiter)) {
        waiters.add(waiter);
      }
      if (registry.isClosed()) {
        // Closing releases other queues' grants first, which may have made room for this one.
        finish(waiter, Outcome.closed(target.name()));
      } else if (sponsor != null && !sponsor.isLive()) {
        // Another writer may have come in between, so this would be no downgrade.
        finish(waiter, new Outcome.Failed(sponsor::lost));
      } else {
        lease = new GrantLease(this, target, holding.grant, listeners, waiter.thread);
        holding.leases.add(lease);
        finish(waiter, new Outcome.Admitted(List.of(lease)));
      }
    } catch (Throwable e) {
      if (lease != null) {
        lease.abandon();
      } else if (!waiters.contains(waiter)) {
        // It came from a window, and now waits nowhere.
        waiter.cancelAfter(e);
      }
      throw e;
    }
  }

  @GuardedBy("this")
  private void release(Claim claim, OptionalLong callerWaitsUntil) {
    directory.remove(claim.id());
    Release release = new Release(claim, store);
    state = new Releasing(release);
    later(() -> release.start(callerWaitsUntil, () -> handle(() -> released(release))));
  }

  @GuardedBy("this")
  private void retire() {
    registry.forget(this);
    state = new Retired();
    retired.complete(null);
  }

  @GuardedBy("this")
  private void attendTo(Waiter waiter) {
    PendingClaim pending = pending();
    switch (waiters.review(waiter)) {
      case NOTHING -> {}
      case CANCELLING -> finish(waiter, new Outcome.Cancelled(waiter.name));
      case LAST_ATTEMPT -> {
        if (pending != null && waiters.anyHasTimeLeft() && pending.justFoundBusyFor(waiter)) {
          finish(waiter, waiter.busy());
        } else if (pending != null) {
          pending.wake();
        }
      }
      case ANSWER ->
          finish(
              waiter,
              pending == null
                  ? PendingClaim.unanswered(waiter.name, store)
                  : pending.bestAnswerFor(waiter));
    }
  }

  @GuardedBy("this")
  private void answerOverdueWaiters(PendingClaim pending, Answer answer) {
    if (answer.reply() instanceof Reply.Disagreed(int theirs)) {
      finishAll(new Outcome.Failed(() -> target.disagreement(theirs)));
    }
    for (Waiter waiter : waiters.overdue()) {
      Outcome outcome = pending.finalAnswerFor(waiter, waiters.anyHasTimeLeft());
      if (outcome != null) {
        finish(waiter, outcome);
      } else if (answer.failure() == null) {
        pending.wake();
      }
    }
  }

  /** A reader that joined an old grant would overtake the writers that have queued since. */
  @GuardedBy("this")
  private boolean isFull() {
    return state instanceof Holding holding
        ? !holding.grant.mayPassOn()
        : waiters.size() >= Grant.MOST_LEASES;
  }

  @GuardedBy("this")
  private @Nullable PendingClaim pending() {
    return state instanceof Claiming claiming ? claiming.pending : null;
  }

  private synchronized @Nullable Grant grant() {
    return state instanceof Holding holding ? holding.grant : null;
  }

  @GuardedBy("this")
  private void finishAll(Outcome outcome) {
    for (Waiter waiter : waiters.all()) {
      finish(waiter, outcome);
    }
  }

  @GuardedBy("this")
  private void finish(Waiter waiter, Outcome outcome) {
    // This comes first, because it needs memory: a waiter that is out of line must be told.
    later(() -> waiter.end(outcome));
    waiters.remove(waiter);
  }

  @GuardedBy("this")
  private void later(Runnable effect) {
    effects = effects.isEmpty() ? new ArrayList<>(2) : effects;
    effects.add(effect);
  }
}
