package dev.locktrial.trial.subject;

import dev.locktrial.Guarantees;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A lock as the trial and the shop use it. All threads of a process share one, so it must be
 * thread-safe.
 *
 * <p>There are two ways to offer one. A {@link StorePlugin} lists it as a {@link Subject}, which
 * names its servers and opens it. Or the user names its class in {@code --subjects}: each worker
 * then calls the public no-argument constructor and {@link #connect}.
 */
public interface TrialLock {
  /** For a class named in {@code --subjects}: the servers that the trial should start and break. */
  default Servers servers() {
    return Servers.NONE;
  }

  /**
   * For a class named in {@code --subjects}: connects to the servers.
   *
   * @param url their address, in the form that {@link Servers} gives
   * @param term how long the lock should outlive a holder that has gone silent
   */
  default void connect(String url, Duration term) throws Exception {}

  /**
   * Takes the lock, runs the work on this thread, and releases. It runs nothing if the lock is busy
   * for the whole wait, and it may throw under a fault.
   */
  void tryWithLock(String name, Duration wait, Consumer<Held> work) throws Exception;

  /** The guarantees that the lock declares. The trial fails if the lock breaks one. */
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

    /** For a lock that gives no token, but can say whether it is still held. */
    static Held asking(BooleanSupplier isHeld) {
      return new Held() {
        @Override
        public Optional<Boolean> valid() {
          return Optional.of(isHeld.getAsBoolean());
        }
      };
    }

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
