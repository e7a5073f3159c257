package dev.locktrial.engine;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** A mutex as a reentrant {@link Lock}. */
final class LockView implements Lock {
  private final Mutex mutex;
  private final LockName name;
  private final ThreadHolds holds;

  LockView(Mutex mutex, LockName name, ThreadHolds holds) {
    this.mutex = mutex;
    this.name = name;
    this.holds = holds;
  }

  @Override
  public void lock() {
    if (holds.reenter(name) == null) {
      holds.add(name, mutex.awaitUninterruptibly(Waiter.FOR_EVER).leaseOrThrow());
    }
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    Mutex.throwIfInterrupted();
    if (holds.reenter(name) == null) {
      holds.add(name, mutex.await(Waiter.FOR_EVER).leaseOrThrow());
    }
  }

  @Override
  public boolean tryLock() {
    return holds.reenter(name) != null || keep(mutex.awaitUninterruptibly(Duration.ZERO));
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    Mutex.throwIfInterrupted();
    return holds.reenter(name) != null
        || keep(mutex.await(Duration.ofNanos(Math.max(0, unit.toNanos(time)))));
  }

  @Override
  public void unlock() {
    holds.exit(name);
  }

  @Override
  public Condition newCondition() {
    throw new UnsupportedOperationException("A distributed lock has no conditions");
  }

  private boolean keep(Outcome outcome) {
    if (outcome instanceof Outcome.Busy) {
      return false;
    }
    holds.add(name, outcome.leaseOrThrow());
    return true;
  }
}
