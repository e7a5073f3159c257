package dev.locktrial.inventory.recipe;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Admits everyone. */
final class NoLock implements Recipe {
  @Override
  public <T> Optional<T> tryWithLock(String name, Duration wait, Function<Holding, T> work) {
    return Optional.of(work.apply(Holding.SILENT));
  }
}
