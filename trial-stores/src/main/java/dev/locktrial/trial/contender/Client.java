package dev.locktrial.trial.contender;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;

/**
 * A lock library as one application would use it, with connections and threads of its own. Unlike a
 * {@code TrialLock}, it waits with the library's plain blocking call, which is what users run.
 * Thread-safe.
 *
 * @param reader the read side of a read-write lock
 */
public record Client(Locker locker, Locker reader, AutoCloseable connections) {
  public interface Locker {
    /** Waits for the lock, and returns what releases it. */
    AutoCloseable lock(String name) throws Exception;
  }

  public interface LatchCycle {
    /** Counts a new latch of one down, and waits for it. */
    void run(String name) throws Exception;
  }

  public Client(Locker locker, AutoCloseable connections) {
    this(locker, locker, connections);
  }

  public static Client ofLocks(Function<String, Lock> locks, AutoCloseable connections) {
    return new Client(name -> hold(locks.apply(name)), connections);
  }

  public static Client ofLatches(LatchCycle cycle, AutoCloseable connections) {
    String run = UUID.randomUUID().toString().substring(0, 8);
    AtomicLong rounds = new AtomicLong();
    return new Client(
        name -> {
          cycle.run(name + "-" + run + rounds.incrementAndGet());
          return () -> {};
        },
        connections);
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller releases it through the result.
  public static AutoCloseable hold(Lock lock) {
    lock.lock();
    return lock::unlock;
  }
}
