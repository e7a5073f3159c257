package dev.locktrial.inventory.recipe;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** A monitor, which excludes the threads of one process and waits without limit. */
public final class Synchronized implements Recipe {
  @Override
  public synchronized <T> Optional<T> tryWithLock(String name, Duration wait, Supplier<T> work) {
    return Optional.of(work.get());
  }
}
