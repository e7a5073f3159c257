package dev.locktrial.trial.subject;

import dev.locktrial.Guarantees;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * A lock on trial. Each worker process makes one with the class's public no-argument constructor,
 * and its threads share it.
 */
public interface TrialLock {
  /** The servers that the trial should start and break. It is asked before {@link #connect}. */
  Servers servers();

  /**
   * Connects to the servers.
   *
   * @param url the way to them, in the form that {@link Servers} gives
   * @param term how long the lock should outlive a holder that has gone silent
   */
  void connect(String url, Duration term) throws Exception;

  /**
   * Takes the lock, runs the work on this thread, and releases. It runs nothing if the lock is busy
   * for the whole wait, and it may throw under a fault.
   */
  void tryWithLock(String name, Duration wait, Consumer<Held> work) throws Exception;

  /** What the trial should hold this lock to. */
  default Optional<Guarantees> guarantees() {
    return Optional.empty();
  }

  /** The service whose other kinds of lock {@code --kind} puts on trial, if there is one. */
  default Optional<LockService> service() {
    return Optional.empty();
  }

  /** Ends the lock's threads and connections. The process may go on to another cell. */
  default void close() throws Exception {}

  /** What a lock can tell its holder. Only the thread that took the lock asks. */
  interface Held {
    /** For a lock that tells nothing. */
    Held SILENT = new Held() {};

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
