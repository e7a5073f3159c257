package dev.locktrial.engine;

import dev.locktrial.LeaseLostException;
import dev.locktrial.engine.runtime.StackRoom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One holder's turn with a grant. */
final class GrantLease implements EngineLease {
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
  private final long since;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile State state = State.HELD;
  private volatile boolean abandoned;
  private @Nullable List<Runnable> listeners;

  GrantLease(Gate gate, Grant grant, @Nullable Thread taker) {
    this.gate = gate;
    this.grant = grant;
    this.taker = taker;
    this.since = gate.usage().now();
    long own = grant.nextToken();
    // A new token could pass that of a writer who is already in line, and so fence it out.
    GrantLease sponsor = gate.target.sponsor();
    this.token = sponsor == null ? own : sponsor.token;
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
    return grant.isValid() && !hasEnded();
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
      return leaveGate(onThisThread);
    } catch (Throwable e) {
      // As abandon() does. There may be no stack left to call it.
      abandoned = true;
      gate.needsRepair = true;
      throw e;
    }
  }

  private Runnable leaveGate(boolean onThisThread) {
    if (closed.getAndSet(true)) {
      return () -> {};
    }
    endHold(grant.isValid() ? State.RELEASED : State.LOST);
    if (state == State.LOST) {
      // The store is probably out of reach, and there is no hold left for it to confirm.
      gate.leave(this, grant, OptionalLong.empty());
      return () -> {
        throw lost();
      };
    }
    long until = gate.now() + Release.PATIENCE;
    OptionalLong callerWaitsUntil = onThisThread ? OptionalLong.of(until) : OptionalLong.empty();
    Leaving leaving = despiteInterrupt(() -> gate.leave(this, grant, callerWaitsUntil));
    return () -> {
      if (despiteInterrupt(() -> leaving.findsGrantGone(until))) {
        gate.usage().lost(gate.target);
        throw lost();
      }
    };
  }

  @Override
  public void abandon() {
    abandoned = true;
    gate.needsRepair = true;
  }

  @Override
  public void discard() {
    giveBack();
  }

  /** As {@link #discard}, with a future for the first attempt at the release. */
  CompletableFuture<?> giveBack() {
    closed.set(true);
    end(State.RELEASED);
    try {
      return gate.leave(this, grant, OptionalLong.empty()).attempted();
    } catch (Throwable e) {
      abandon();
      throw e;
    }
  }

  @Override
  public List<GrantLease> parts() {
    return List.of(this);
  }

  /** Like {@link #isValid}, and safe under a monitor. */
  boolean isLive() {
    return grant.isLive() && !hasEnded();
  }

  boolean hasEnded() {
    return state != State.HELD || abandoned;
  }

  Target target() {
    return gate.target;
  }

  boolean isOn(String name) {
    return gate.target.name().text().equals(name);
  }

  String claimId() {
    return grant.claim.id();
  }

  void keepGrantToItself() {
    grant.reserve();
  }

  void markLost() {
    endHold(State.LOST);
  }

  LeaseLostException lost() {
    String reason = Objects.requireNonNullElse(grant.lossReason(), "it is no longer held");
    return new LeaseLostException("The lease on " + gate.target.name() + " was lost: " + reason);
  }

  @Override
  public String toString() {
    return "Lease[" + gate.target.name() + ", token " + token + "]";
  }

  /** An interrupted holder must still release, and must still wait for the store to confirm. */
  private static <T> T despiteInterrupt(Supplier<T> step) {
    boolean interrupted = Thread.interrupted();
    try {
      return step.get();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void endHold(State ending) {
    if (end(ending)) {
      gate.usage().held(gate.target, since);
      if (ending == State.LOST) {
        gate.usage().lost(gate.target);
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
      waiting = listeners;
      listeners = null;
    }
    if (ending == State.LOST && waiting != null) {
      waiting.forEach(gate.callbacks()::reportLoss);
    }
    return true;
  }
}
