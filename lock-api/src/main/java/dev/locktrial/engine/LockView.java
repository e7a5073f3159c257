package dev.locktrial.engine;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** A distributed lock as a reentrant {@link Lock}. */
final class LockView implements Lock {
  private interface Waiting<E extends Exception> {
    Outcome await(List<Target> missing) throws E;
  }

  private final EngineLock lock;
  private final List<Target> targets;
  private final ThreadHolds holds;

  LockView(EngineLock lock, List<Target> targets, ThreadHolds holds) {
    this.lock = lock;
    this.targets = targets;
    this.holds = holds;
  }

  @Override
  public void lock() {
    enter(missing -> lock.awaitUninterruptibly(missing, Waiter.FOR_EVER));
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    EngineLock.throwIfInterrupted();
    enter(missing -> lock.await(missing, Waiter.FOR_EVER));
  }

  @Override
  public boolean tryLock() {
    return enter(missing -> lock.awaitUninterruptibly(missing, Duration.ZERO));
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    EngineLock.throwIfInterrupted();
    return enter(missing -> lock.await(missing, Duration.ofNanos(Math.max(0, unit.toNanos(time)))));
  }

  @Override
  public void unlock() {
    holds.latestEntry(targets).close();
  }

  @Override
  public Condition newCondition() {
    throw new UnsupportedOperationException("A distributed lock has no conditions");
  }

  private <E extends Exception> boolean enter(Waiting<E> waiting) throws E {
    List<Target> missing = holds.missing(targets);
    EngineLease taken = null;
    if (!missing.isEmpty()) {
      Outcome outcome = waiting.await(missing);
      if (outcome instanceof Outcome.Busy) {
        return false;
      }
      taken = outcome.leaseOrThrow();
    }
    holds.enter(targets, taken);
    return true;
  }
}
