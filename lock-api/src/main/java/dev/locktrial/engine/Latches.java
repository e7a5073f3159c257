package dev.locktrial.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.locktrial.Latch;
import dev.locktrial.LockInterruptedException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.engine.runtime.Interrupts;
import dev.locktrial.engine.runtime.StackRoom;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.support.Failures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A service's latches. Waiting for one is waiting for a claim that is admitted once it is open. */
final class Latches {
  private final LocalQueues queues;
  private final Acquirer acquirer;
  private final StoreClient store;

  /** By {@link Target#id}: arrivals that the store may or may not have counted. */
  @GuardedBy("this")
  private final Map<String, Queue<Claim>> unconfirmed = new HashMap<>();

  Latches(LocalQueues queues, Acquirer acquirer, StoreClient store) {
    this.queues = queues;
    this.acquirer = acquirer;
    this.store = store;
  }

  Latch of(Target target) {
    return new Handle(target);
  }

  private synchronized Claim nextArrival(Target target) {
    Queue<Claim> earlier = unconfirmed.get(target.id());
    if (earlier == null) {
      return target.claim(store.newClaimId());
    }
    if (earlier.size() == 1) {
      unconfirmed.remove(target.id());
    }
    return earlier.remove();
  }

  private synchronized void keepForRetry(Target target, Claim arrival) {
    unconfirmed.computeIfAbsent(target.id(), id -> new ArrayDeque<>()).add(arrival);
  }

  /** Repeats the request for up to a term, and returns how many arrivals are still needed. */
  private int ask(Operation operation, Target target, Claim claim) {
    StackRoom.requireToAcquire();
    long deadline = store.now() + store.termNanos();
    try {
      for (int failures = 1; ; failures++) {
        Interrupts.throwIfSet();
        if (queues.isClosed()) {
          throw new LockUnavailableException(cannotReach(target, Outcome.CLOSED));
        }
        CompletableFuture<Answer> pending = new CompletableFuture<>();
        store.send(operation, claim, OptionalLong.of(deadline), pending::complete);
        Answer answer = pending.get(deadline - store.now(), TimeUnit.NANOSECONDS);
        if (answer.reply() instanceof Reply.Remaining remaining) {
          return remaining.arrivals();
        }
        if (answer.reply() instanceof Reply.Disagreed disagreed) {
          throw target.disagreement(disagreed.count());
        }
        long retry = store.retryTime(failures);
        if (retry - deadline >= 0) {
          Throwable cause = answer.failure();
          String why = cause == null ? "no count came back" : Failures.describe(cause);
          throw new LockUnavailableException(cannotReach(target, why), cause);
        }
        TimeUnit.NANOSECONDS.sleep(retry - store.now());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LockInterruptedException("Interrupted at the latch " + target.name(), e);
    } catch (ExecutionException | TimeoutException e) {
      throw new LockUnavailableException(cannotReach(target, "no answer came in time"), e);
    }
  }

  private String cannotReach(Target target, String why) {
    return "Could not reach the latch %s on %s: %s".formatted(target.name(), store, why);
  }

  private final class Handle implements Latch {
    private final Target target;

    /** Remembered, so that this handle stays open after the store has forgotten the latch. */
    private volatile boolean open;

    Handle(Target target) {
      this.target = target;
      this.open = target.mode().count() == 0;
    }

    @Override
    public void countDown() {
      if (open) {
        return;
      }
      Claim arrival = nextArrival(target);
      try {
        note(ask(Operation.ARRIVE, target, arrival));
      } catch (LockUnavailableException | LockInterruptedException | Error e) {
        keepForRetry(target, arrival);
        throw e;
      }
    }

    @Override
    public boolean await(Duration wait) {
      Waiter.check(wait);
      if (!open) {
        Outcome outcome = acquirer.await(List.of(target), wait);
        if (!(outcome instanceof Outcome.Busy)) {
          outcome.orThrow().discard();
          open = true;
        }
      }
      return open;
    }

    @Override
    public long count() {
      return open ? 0 : note(ask(Operation.COUNT, target, target.claim(store.newClaimId())));
    }

    @Override
    public String toString() {
      return "Latch[" + target.name() + "]";
    }

    private int note(int remaining) {
      if (remaining == 0) {
        open = true;
      }
      return remaining;
    }
  }
}
