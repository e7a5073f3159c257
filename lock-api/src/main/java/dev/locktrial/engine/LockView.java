package dev.locktrial.engine;

import dev.locktrial.engine.runtime.Interrupts;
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

  private final Acquirer acquirer;
  private final List<Target> targets;
  private final ThreadHolds holds;

  LockView(List<Target> targets, Acquirer acquirer, ThreadHolds holds) {
    this.acquirer = acquirer;
    this.targets = targets;
    this.holds = holds;
  }

  @Override
  public void lock() {
    enter(missing -> acquirer.awaitUninterruptibly(missing, Waiter.FOR_EVER));
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    Interrupts.throwIfSet();
    enter(missing -> acquirer.awaitInterruptibly(missing, Waiter.FOR_EVER));
  }

  @Override
  public boolean tryLock() {
    return enter(missing -> acquirer.awaitUninterruptibly(missing, Duration.ZERO));
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    Interrupts.throwIfSet();
    return enter(missing ->
        acquirer.awaitInterruptibly(missing, Duration.ofNanos(Math.max(0, unit.toNanos(time)))));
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
    Outcome.Admitted taken = null;
    if (!missing.isEmpty()) {
      Outcome outcome = waiting.await(missing);
      if (outcome instanceof Outcome.Busy) {
        return false;
      }
      taken = outcome.orThrow();
    }
    holds.enter(targets, taken);
    return true;
  }
}
