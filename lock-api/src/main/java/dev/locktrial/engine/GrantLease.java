package dev.locktrial.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.engine.runtime.Interrupts;
import dev.locktrial.engine.runtime.StackRoom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One holder's turn with a grant. Thread-safe. */
final class GrantLease implements Lease, Target.Sponsor {
  /** Whoever gave out the lease. */
  interface Owner {
    /**
     * Ends the lease's turn, and returns the release if nobody else has the grant.
     *
     * @param callerWaitsUntil present if this thread may do the I/O, until that time
     */
    @Nullable Release leave(GrantLease lease, OptionalLong callerWaitsUntil);
  }

  private enum State {
    HELD,
    RELEASED,
    LOST
  }

  final Target target;

  /** The thread that waited for it, if one did. */
  final @Nullable Thread taker;

  private final Owner owner;
  private final Grant grant;
  private final Listeners listeners;
  private final long token;
  private final long since;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile State state = State.HELD;
  private volatile boolean abandoned;

  @GuardedBy("this")
  private List<Runnable> onLost = List.of();

  GrantLease(Owner owner, Target target, Grant grant, Listeners listeners, @Nullable Thread taker) {
    this.owner = owner;
    this.target = target;
    this.grant = grant;
    this.listeners = listeners;
    this.taker = taker;
    this.since = listeners.isEmpty() ? 0 : listeners.now();
    long own = grant.nextToken();
    // A downgrade keeps its writer's token. A new one could be above that of a writer who is
    // already in line, and the fence would then refuse that writer.
    Target.Sponsor sponsor = target.sponsor();
    this.token = sponsor == null ? own : sponsor.fencingToken();
  }

  /** As {@link #abandon()}, for each. Even an iterator would need memory. */
  static void abandon(List<GrantLease> leases) {
    for (int i = 0; i < leases.size(); i++) {
      leases.get(i).abandon();
    }
  }

  /** Ends the lease after an {@link Error}, using no memory. The next repair releases it. */
  void abandon() {
    abandoned = true;
  }

  boolean isAbandoned() {
    return abandoned;
  }

  @Override
  public long fencingToken() {
    return token;
  }

  @Override
  public long fencingToken(String name) {
    if (!isOn(name)) {
      throw new IllegalArgumentException("This lease is not on the lock " + LockName.of(name));
    }
    return token;
  }

  @Override
  public boolean isValid() {
    // The state is read last: after a hand-off the grant stays valid, for someone else.
    return grant.isValid() && state == State.HELD && !abandoned;
  }

  /** Like {@link #isValid}, and safe under a monitor. */
  @Override
  public boolean isLive() {
    return grant.isLive() && state == State.HELD && !abandoned;
  }

  @Override
  public void onLost(Runnable listener) {
    Objects.requireNonNull(listener, "listener");
    synchronized (this) {
      if (state == State.HELD) {
        onLost = onLost.isEmpty() ? new ArrayList<>(1) : onLost;
        onLost.add(listener);
      }
      if (state != State.LOST) {
        return;
      }
    }
    listeners.runOnLost(listener);
  }

  @Override
  public void close() {
    startClosing(true).run();
  }

  /**
   * Ends the lease, and returns the rest of {@link #close}: the wait for the store, and any throw.
   *
   * @param onThisThread whether this thread may do the I/O
   */
  Runnable startClosing(boolean onThisThread) {
    try {
      StackRoom.requireToRelease();
      return closed.getAndSet(true) ? () -> {} : leave(onThisThread);
    } catch (Throwable e) {
      // There may be no stack left to call abandon().
      abandoned = true;
      throw e;
    }
  }

  /** Releases a lease that its caller never saw. The future ends with the first attempt at that. */
  CompletableFuture<?> discard() {
    try {
      closed.set(true);
      end(State.RELEASED);
      Release release = owner.leave(this, OptionalLong.empty());
      return release == null ? CompletableFuture.completedFuture(true) : release.attempted;
    } catch (Throwable e) {
      abandon();
      throw e;
    }
  }

  boolean isOn(String name) {
    return target.name().text().equals(name);
  }

  @Override
  public String claimId() {
    return grant.claim.id();
  }

  void keepGrantToItself() {
    grant.neverPassOn();
  }

  void markLost() {
    endAndReport(State.LOST);
  }

  @Override
  public LeaseLostException lost() {
    String reason = Objects.requireNonNullElse(grant.lossReason(), "it is no longer held");
    return new LeaseLostException("The lease on " + target.name() + " was lost: " + reason);
  }

  @Override
  public String toString() {
    return "Lease[" + target.name() + ", token " + token + "]";
  }

  private Runnable leave(boolean onThisThread) {
    endAndReport(grant.isValid() ? State.RELEASED : State.LOST);
    if (state == State.LOST) {
      // The store is probably out of reach, and there is no hold left for it to confirm.
      owner.leave(this, OptionalLong.empty());
      return () -> {
        throw lost();
      };
    }
    long until = listeners.now() + Release.PATIENCE;
    Release release =
        Interrupts.despite(
            () -> owner.leave(this, onThisThread ? OptionalLong.of(until) : OptionalLong.empty()));
    return () -> {
      if (release != null && Interrupts.despite(() -> release.findsGrantGone(until))) {
        listeners.lost(target);
        throw lost();
      }
    };
  }

  private void endAndReport(State ending) {
    if (end(ending) && !listeners.isEmpty()) {
      listeners.held(target, since);
      if (ending == State.LOST) {
        listeners.lost(target);
      }
    }
  }

  /** Returns whether this call was the one that ended it. */
  private boolean end(State ending) {
    List<Runnable> waiting;
    synchronized (this) {
      if (state != State.HELD) {
        return false;
      }
      state = ending;
      waiting = onLost;
      onLost = List.of();
    }
    if (ending == State.LOST) {
      waiting.forEach(listeners::runOnLost);
    }
    return true;
  }
}
