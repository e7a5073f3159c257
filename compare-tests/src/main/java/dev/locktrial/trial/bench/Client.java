package dev.locktrial.trial.bench;

import java.util.concurrent.locks.Lock;
import java.util.function.Function;

/** One process's worth of a lock library: its own connections and threads. Thread-safe. */
record Client(Locker locker, AutoCloseable connections) {
  interface Locker {
    /** Waits for the lock, and returns what releases it. */
    AutoCloseable lock(String name) throws Exception;
  }

  static Client ofLocks(Function<String, Lock> locks, AutoCloseable connections) {
    return new Client(name -> hold(locks.apply(name)), connections);
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller releases it through the result.
  static AutoCloseable hold(Lock lock) {
    lock.lock();
    return lock::unlock;
  }
}
