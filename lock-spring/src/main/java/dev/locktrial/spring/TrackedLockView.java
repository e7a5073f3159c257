package dev.locktrial.spring;

import dev.locktrial.LeaseLostException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** A {@link Lock} whose every entry counts among the {@link OpenLeases} until it is unlocked. */
record TrackedLockView(Lock view, OpenLeases open) implements Lock {
  @Override
  public void lock() {
    view.lock();
    open.add();
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    view.lockInterruptibly();
    open.add();
  }

  @Override
  public boolean tryLock() {
    return addIf(view.tryLock());
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    return addIf(view.tryLock(time, unit));
  }

  /** A thread that never held the lock gets another exception, and ends no entry. */
  @Override
  public void unlock() {
    try {
      view.unlock();
    } catch (LeaseLostException e) {
      open.remove();
      throw e;
    }
    open.remove();
  }

  @Override
  public Condition newCondition() {
    return view.newCondition();
  }

  private boolean addIf(boolean locked) {
    if (locked) {
      open.add();
    }
    return locked;
  }
}
