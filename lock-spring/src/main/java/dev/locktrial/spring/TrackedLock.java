package dev.locktrial.spring;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** A lock whose holders count among the {@link OpenLeases}. Its waiters do not. */
record TrackedLock(DistributedLock lock, OpenLeases open) implements DistributedLock {
  @Override
  public Lease acquire(Duration wait) {
    return TrackedLease.of(lock.acquire(wait), open, Thread.currentThread());
  }

  @Override
  public Optional<Lease> tryAcquire(Duration wait) {
    return lock.tryAcquire(wait).map(lease -> TrackedLease.of(lease, open, Thread.currentThread()));
  }

  @Override
  public CompletableFuture<Lease> acquireAsync(Duration wait) {
    CompletableFuture<Lease> asked = lock.acquireAsync(wait);
    // Not a stage of the first, because cancelling a stage would not withdraw the claim.
    CompletableFuture<Lease> result = new CompletableFuture<>();
    asked.whenComplete(
        (lease, failure) -> {
          if (failure == null) {
            deliver(lease, result);
          } else {
            result.completeExceptionally(failure);
          }
        });
    result.whenComplete((lease, failure) -> asked.cancel(false));
    return result;
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T withLock(
      Duration wait, Work<T, E> work) throws E {
    Objects.requireNonNull(work, "work");
    AtomicBoolean added = new AtomicBoolean();
    try {
      return lock.withLock(
          wait,
          lease -> {
            open.add();
            added.set(true);
            return work.run(lease);
          });
    } finally {
      // Only after the release, or closing the service would end the lease as lost.
      if (added.get()) {
        open.remove();
      }
    }
  }

  @Override
  public Lock asLock() {
    return new TrackedLockView(lock.asLock(), open);
  }

  @Override
  public String toString() {
    return lock.toString();
  }

  private void deliver(Lease lease, CompletableFuture<Lease> result) {
    try {
      Lease tracked = TrackedLease.of(lease, open, null);
      if (!result.complete(tracked)) {
        tracked.close();
      }
    } catch (RuntimeException e) {
      result.completeExceptionally(e);
    }
  }
}
