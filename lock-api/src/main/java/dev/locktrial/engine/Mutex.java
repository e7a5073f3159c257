package dev.locktrial.engine;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockException;
import dev.locktrial.LockInterruptedException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** The ways to wait at a name's gate. */
final class Mutex implements DistributedLock {
  private final LockName name;
  private final Gates gates;
  private final ThreadHolds holds;
  private final Callbacks callbacks;

  Mutex(LockName name, Gates gates, ThreadHolds holds, Callbacks callbacks) {
    this.name = name;
    this.gates = gates;
    this.holds = holds;
    this.callbacks = callbacks;
  }

  @Override
  public GrantLease acquire(Duration wait) {
    return awaitOrThrow(wait).leaseOrThrow();
  }

  @Override
  public Optional<Lease> tryAcquire(Duration wait) {
    Outcome outcome = awaitOrThrow(wait);
    return outcome instanceof Outcome.Busy ? Optional.empty() : Optional.of(outcome.leaseOrThrow());
  }

  @Override
  public CompletableFuture<Lease> acquireAsync(Duration wait) {
    Waiter.check(wait);
    Waiter waiter = gates.enter(name, wait, null);
    CompletableFuture<Lease> result = new CompletableFuture<>();
    waiter.outcome.thenAccept(outcome -> callbacks.complete(() -> deliver(outcome, result)));
    // A caller can end the future in many ways: cancel, orTimeout, completeOnTimeout.
    result.whenComplete(
        (lease, failure) -> {
          boolean delivered =
              waiter.outcome.getNow(null) instanceof Outcome.Admitted admitted
                  && admitted.lease().equals(lease);
          if (!delivered) {
            waiter.gate.withdraw(waiter);
          }
        });
    return result;
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T withLock(
      Duration wait, Work<T, E> work) throws E {
    Waiter.check(wait);
    Objects.requireNonNull(work, "work");
    ThreadHolds.Hold held = holds.reenter(name);
    try (ThreadHolds.Hold hold = held != null ? held : holds.add(name, acquire(wait))) {
      return work.run(hold.lease);
    }
  }

  @Override
  public Lock asLock() {
    return new LockView(this, name, holds);
  }

  @Override
  public String toString() {
    return "Mutex[" + name + "]";
  }

  Outcome await(Duration wait) throws InterruptedException {
    Waiter.check(wait);
    throwIfInterrupted();
    Waiter waiter = gates.enter(name, wait, Thread.currentThread());
    try {
      Outcome outcome = waiter.outcome.get();
      // An interrupt may have come with the outcome, or while this thread was doing the I/O.
      throwIfInterrupted();
      return outcome;
    } catch (InterruptedException e) {
      waiter.gate.withdraw(waiter);
      throw e;
    } catch (ExecutionException e) {
      throw new IllegalStateException("A wait ends with an outcome, never a failure", e);
    }
  }

  Outcome awaitUninterruptibly(Duration wait) {
    // On a virtual thread, I/O with the flag set would close the shared connection.
    boolean interrupted = Thread.interrupted();
    try {
      return gates.enter(name, wait, Thread.currentThread()).outcome.join();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  static void throwIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private Outcome awaitOrThrow(Duration wait) {
    try {
      return await(wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LockInterruptedException("Interrupted while waiting for the lock " + name, e);
    }
  }

  private static void deliver(Outcome outcome, CompletableFuture<Lease> result) {
    try {
      result.complete(outcome.leaseOrThrow());
    } catch (LockException e) {
      result.completeExceptionally(e);
    }
  }
}
