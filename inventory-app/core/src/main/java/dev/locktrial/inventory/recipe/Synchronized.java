package dev.locktrial.inventory.recipe;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** A monitor, which excludes the threads of one process and waits without limit. */
final class Synchronized implements Recipe {
  @Override
  public synchronized <T> Optional<T> tryWithLock(
      String name, Duration wait, Function<Holding, T> work) {
    return Optional.of(work.apply(Holding.SILENT));
  }
}
