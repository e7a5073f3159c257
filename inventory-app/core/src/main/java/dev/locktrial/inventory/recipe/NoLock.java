package dev.locktrial.inventory.recipe;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Admits everyone. */
public final class NoLock implements Recipe {
  @Override
  public <T> Optional<T> tryWithLock(String name, Duration wait, Supplier<T> work) {
    return Optional.of(work.get());
  }
}
