package dev.locktrial.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A costly value that is made on first use. A failed attempt is made again by the next caller. */
final class Once<T> {
  private final Recipe<T> recipe;
  private @Nullable T value;

  interface Recipe<T> {
    T make() throws IOException;
  }

  Once(Recipe<T> recipe) {
    this.recipe = recipe;
  }

  synchronized T get() {
    if (value == null) {
      try {
        value = recipe.make();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return value;
  }
}
