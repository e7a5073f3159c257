package dev.locktrial.engine;

import dev.locktrial.Lease;
import dev.locktrial.LockInterruptedException;
import dev.locktrial.engine.runtime.Interrupts;
import dev.locktrial.engine.runtime.StackRoom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a caller can wait for locks: blocking, uninterruptibly, or with a future.
 * Thread-safe.
 */
final class Acquirer {
  private final LocalQueues queues;
  private final StoreClient store;
  private final ThreadHolds holds;
  private final Listeners listeners;
  private final Executor completions;

  Acquirer(
      LocalQueues queues,
      StoreClient store,
      ThreadHolds holds,
      Listeners listeners,
      Executor completions) {
    this.queues = queues;
    this.store = store;
    this.holds = holds;
    this.listeners = listeners;
    this.completions = completions;
  }

  /** Gives the lease or throws, and says so if the thread was waiting for its own lease. */
  Outcome.Admitted acquire(List<Target> targets, Duration wait) {
    Outcome outcome = await(targets, wait);
    if (outcome instanceof Outcome.Busy busy && queues.wasTakenByCaller(busy.name())) {
      throw busy.because(
          "this thread took it itself, and a lease is not reentrant (withLock and asLock are)");
    }
    return outcome.orThrow();
  }

  /** An interrupt gives {@link LockInterruptedException}, and leaves the flag set. */
  Outcome await(List<Target> targets, Duration wait) {
    try {
      return awaitInterruptibly(targets, wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LockInterruptedException(
          "Interrupted while waiting for " + targets.getFirst().name(), e);
    }
  }

  Outcome awaitInterruptibly(List<Target> targets, Duration wait) throws InterruptedException {
    Waiter.check(wait);
    Interrupts.throwIfSet();
    Waiter waiter = start(targets, wait, Thread.currentThread());
    try {
      Outcome outcome = waiter.outcome.get();
      // An interrupt may have come with the outcome, or while this thread was doing the I/O.
      Interrupts.throwIfSet();
      return outcome;
    } catch (InterruptedException e) {
      waiter.cancel();
      throw e;
    } catch (ExecutionException e) {
      throw new IllegalStateException("A wait ends with an outcome, never a failure", e);
    } catch (Error e) {
      waiter.cancelAfter(e);
      throw e;
    }
  }

  Outcome awaitUninterruptibly(List<Target> targets, Duration wait) {
    return Interrupts.despite(() -> {
      Waiter waiter = start(targets, wait, Thread.currentThread());
      try {
        return waiter.outcome.join();
      } catch (Error e) {
        waiter.cancelAfter(e);
        throw e;
      }
    });
  }

  CompletableFuture<Lease> acquireAsync(List<Target> targets, Duration wait) {
    Waiter.check(wait);
    CompletableFuture<Lease> result = new CompletableFuture<>();
    Waiter waiter = start(targets, wait, null);
    try {
      Runnable delivery = () -> deliver(waiter, result);
      waiter.outcome.thenRun(() -> completions.execute(delivery));
      // A caller can end the future in many ways: cancel, orTimeout, completeOnTimeout.
      result.whenComplete((lease, _) -> {
        if (!(waiter.outcome.getNow(null) instanceof Outcome.Admitted admitted
            && admitted.lease().equals(lease))) {
          waiter.cancel();
        }
      });
    } catch (Throwable e) {
      waiter.cancelAfter(e);
      throw e;
    }
    return result;
  }

  /** The thread is the calling one if that is going to block for the outcome, and else null. */
  private Waiter start(List<Target> targets, Duration wait, @Nullable Thread thread) {
    StackRoom.requireToAcquire();
    Target first =
        thread == null || targets.size() > 1 ? targets.getFirst() : holds.adapt(targets.getFirst());
    Waiter waiter = new Waiter(first.name(), store.now(), wait, thread);
    try {
      if (targets.size() > 1) {
        MultiLockWait.start(queues, store, targets, waiter);
      } else {
        queues.enter(first, waiter);
      }
      if (!listeners.isEmpty()) {
        waiter.outcome.thenAccept(
            outcome -> listeners.waited(first, waiter.since, outcome.ending()));
      }
    } catch (Throwable e) {
      // The caller will never see this waiter, so it must not be left with a lease.
      waiter.cancelAfter(e);
      throw e;
    }
    return waiter;
  }

  private static void deliver(Waiter waiter, CompletableFuture<Lease> result) {
    try {
      result.complete(waiter.outcome.join().orThrow().lease());
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
  }
}
