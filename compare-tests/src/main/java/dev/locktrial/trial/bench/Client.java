package dev.locktrial.trial.bench;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;

/**
 * One process's worth of a lock library: its own connections and threads. Thread-safe.
 *
 * @param reader the read side of a read-write lock
 */
record Client(Locker locker, Locker reader, AutoCloseable connections) {
  interface Locker {
    /** Waits for the lock, and returns what releases it. */
    AutoCloseable lock(String name) throws Exception;
  }

  interface Passage {
    /** Counts a new latch of one down, and waits for it. */
    void pass(String name) throws Exception;
  }

  Client(Locker locker, AutoCloseable connections) {
    this(locker, locker, connections);
  }

  static Client ofLocks(Function<String, Lock> locks, AutoCloseable connections) {
    return new Client(name -> hold(locks.apply(name)), connections);
  }

  static Client ofLatches(Passage passage, AutoCloseable connections) {
    String run = UUID.randomUUID().toString().substring(0, 8);
    AtomicLong rounds = new AtomicLong();
    return new Client(
        name -> {
          passage.pass(name + "-" + run + rounds.incrementAndGet());
          return () -> {};
        },
        connections);
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller releases it through the result.
  static AutoCloseable hold(Lock lock) {
    lock.lock();
    return lock::unlock;
  }
}
