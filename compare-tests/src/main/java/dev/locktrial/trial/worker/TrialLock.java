package dev.locktrial.trial.worker;

import dev.locktrial.Guarantees;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A lock on trial. Each worker process makes one with the class's public no-argument constructor,
 * and its threads share it.
 */
public interface TrialLock {
  /**
   * Connects to the cluster.
   *
   * @param url the way to the servers; empty for a subject that has none
   * @param term how long the lock should outlive a holder that has gone silent
   */
  void connect(String url, Duration term) throws Exception;

  /** Takes the lock, or is empty if it is busy for the whole wait. It may throw under a fault. */
  Optional<Held> tryAcquire(String name, Duration wait) throws Exception;

  /** What the trial should hold this lock to. */
  default Optional<Guarantees> guarantees() {
    return Optional.empty();
  }

  /** Ends the lock's threads and connections. The process may go on to another cell. */
  default void close() throws Exception {}

  /** One hold. Only the thread that acquired it uses it. */
  @FunctionalInterface
  interface Held {
    void release() throws Exception;

    /** The fencing token, if this lock gives one. */
    default OptionalLong token() {
      return OptionalLong.empty();
    }

    /** Whether the lock says that it is still held, if it can be asked. */
    default Optional<Boolean> valid() {
      return Optional.empty();
    }
  }
}
