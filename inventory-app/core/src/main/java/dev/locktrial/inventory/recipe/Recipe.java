package dev.locktrial.inventory.recipe;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** A home-made lock. Thread-safe. */
public interface Recipe extends AutoCloseable {
  /** Runs the work under the lock. It is empty if the lock was busy for the whole wait. */
  <T> Optional<T> tryWithLock(String name, Duration wait, Supplier<T> work)
      throws InterruptedException;

  @Override
  default void close() {}
}
