package dev.locktrial.engine;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockInterruptedException;
import dev.locktrial.engine.runtime.StackRoom;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** The ways to wait for a lock of any kind. Only a multi-lock has more than one target. */
final class EngineLock implements DistributedLock {
  private final List<Target> targets;
  private final Gates gates;
  private final ThreadHolds holds;

  EngineLock(List<Target> targets, Gates gates, ThreadHolds holds) {
    this.targets = targets;
    this.gates = gates;
    this.holds = holds;
  }

  @Override
  public Lease acquire(Duration wait) {
    return leaseOrThrow(awaitOrThrow(targets, wait));
  }

  @Override
  public Optional<Lease> tryAcquire(Duration wait) {
    Outcome outcome = awaitOrThrow(targets, wait);
    if (outcome instanceof Outcome.Busy) {
      return Optional.empty();
    }
    EngineLease lease = outcome.leaseOrThrow();
    try {
      return Optional.of(lease);
    } catch (Throwable e) {
      lease.abandon();
      throw e;
    }
  }

  @Override
  public CompletableFuture<Lease> acquireAsync(Duration wait) {
    Waiter.check(wait);
    CompletableFuture<Lease> result = new CompletableFuture<>();
    Wait waiting = enter(targets, wait, null);
    try {
      connect(waiting, result);
    } catch (Throwable e) {
      waiting.withdrawAfter(e);
      throw e;
    }
    return result;
  }

  private void connect(Wait waiting, CompletableFuture<Lease> result) {
    Runnable delivery = () -> deliver(waiting, result);
    waiting.outcome().thenRun(() -> gates.callbacks.complete(delivery));
    // A caller can end the future in many ways: cancel, orTimeout, completeOnTimeout.
    result.whenComplete((lease, failure) -> {
      boolean delivered =
          waiting.outcome().getNow(null) instanceof Outcome.Admitted admitted
              && admitted.lease().equals(lease);
      if (!delivered) {
        waiting.withdraw();
      }
    });
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T withLock(
      Duration wait, Work<T, E> work) throws E {
    Waiter.check(wait);
    Objects.requireNonNull(work, "work");
    List<Target> missing = holds.missing(targets);
    EngineLease taken = missing.isEmpty() ? null : leaseOrThrow(awaitOrThrow(missing, wait));
    try (ThreadHolds.Entry entry = holds.enter(targets, taken)) {
      return work.run(entry.lease());
    }
  }

  @Override
  public Lock asLock() {
    return new LockView(this, targets, holds);
  }

  @Override
  public String toString() {
    return "DistributedLock" + targets.stream().map(Target::name).toList();
  }

  Outcome await(List<Target> wanted, Duration wait) throws InterruptedException {
    Waiter.check(wait);
    throwIfInterrupted();
    Wait waiting = enter(wanted, wait, Thread.currentThread());
    try {
      Outcome outcome = waiting.outcome().get();
      // An interrupt may have come with the outcome, or while this thread was doing the I/O.
      throwIfInterrupted();
      return outcome;
    } catch (InterruptedException e) {
      waiting.withdraw();
      throw e;
    } catch (ExecutionException e) {
      throw new IllegalStateException("A wait ends with an outcome, never a failure", e);
    } catch (Error e) {
      waiting.withdrawAfter(e);
      throw e;
    }
  }

  Outcome awaitUninterruptibly(List<Target> wanted, Duration wait) {
    // On a virtual thread, I/O with the flag set would close the shared connection.
    boolean interrupted = Thread.interrupted();
    Wait waiting = null;
    try {
      waiting = enter(wanted, wait, Thread.currentThread());
      return waiting.outcome().join();
    } catch (Error e) {
      if (waiting != null) {
        waiting.withdrawAfter(e);
      }
      throw e;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  Outcome awaitOrThrow(List<Target> wanted, Duration wait) {
    try {
      return await(wanted, wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LockInterruptedException(
          "Interrupted while waiting for " + wanted.get(0).name(), e);
    }
  }

  static void throwIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private Wait enter(List<Target> wanted, Duration wait, @Nullable Thread thread) {
    StackRoom.requireToAcquire();
    long since = gates.usage.now();
    Wait waiting = startWaiting(wanted, wait, thread);
    try {
      gates.usage.follow(wanted.get(0), since, waiting);
    } catch (Throwable e) {
      waiting.withdrawAfter(e);
      throw e;
    }
    return waiting;
  }

  private Wait startWaiting(List<Target> wanted, Duration wait, @Nullable Thread thread) {
    if (wanted.size() > 1) {
      return MultiWait.start(gates, wanted, wait, thread);
    }
    return gates.enter(
        thread == null ? wanted.get(0) : holds.adapt(wanted.get(0)),
        gates.line.now(),
        wait,
        thread);
  }

  private EngineLease leaseOrThrow(Outcome outcome) {
    if (outcome instanceof Outcome.Busy busy && gates.wasTakenByCaller(busy.name())) {
      throw busy.because(
          "this thread took it itself, and a lease is not reentrant (withLock and asLock are)");
    }
    return outcome.leaseOrThrow();
  }

  private static void deliver(Wait waiting, CompletableFuture<Lease> result) {
    try {
      result.complete(waiting.outcome().join().leaseOrThrow());
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
  }
}
