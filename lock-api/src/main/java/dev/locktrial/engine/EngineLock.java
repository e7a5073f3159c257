package dev.locktrial.engine;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** A lock of any kind. Only a multi-lock has more than one target. */
final class EngineLock implements DistributedLock {
  private final List<Target> targets;
  private final Acquirer acquirer;
  private final ThreadHolds holds;

  EngineLock(List<Target> targets, Acquirer acquirer, ThreadHolds holds) {
    this.targets = targets;
    this.acquirer = acquirer;
    this.holds = holds;
  }

  @Override
  public Lease acquire(Duration wait) {
    return acquirer.acquire(targets, wait).lease();
  }

  @Override
  public Optional<Lease> tryAcquire(Duration wait) {
    Outcome outcome = acquirer.await(targets, wait);
    try {
      return outcome instanceof Outcome.Busy
          ? Optional.empty()
          : Optional.of(outcome.orThrow().lease());
    } catch (Error e) {
      outcome.abandon();
      throw e;
    }
  }

  @Override
  public CompletableFuture<Lease> acquireAsync(Duration wait) {
    return acquirer.acquireAsync(targets, wait);
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T withLock(
      Duration wait, Work<T, E> work) throws E {
    Waiter.check(wait);
    Objects.requireNonNull(work, "work");
    List<Target> missing = holds.missing(targets);
    try (ThreadHolds.Entry entry =
        holds.enter(targets, missing.isEmpty() ? null : acquirer.acquire(missing, wait))) {
      return work.run(entry.lease());
    }
  }

  @Override
  public Lock asLock() {
    return new LockView(targets, acquirer, holds);
  }

  @Override
  public String toString() {
    return "DistributedLock" + targets.stream().map(Target::name).toList();
  }
}
