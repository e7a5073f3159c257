package dev.locktrial.inventory.recipe;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** A lock that gives no token. Thread-safe. */
public interface Recipe extends AutoCloseable {
  /** Runs the work under the lock. It is empty if the lock was busy for the whole wait. */
  <T> Optional<T> tryWithLock(String name, Duration wait, Function<Holding, T> work)
      throws Exception;

  @Override
  default void close() {}

  /** What a lock can tell the thread that took it. */
  interface Holding {
    Holding SILENT = Optional::empty;

    /** Whether the lock says that it is still held, if it can be asked. */
    Optional<Boolean> valid();
  }
}
