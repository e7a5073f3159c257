package dev.locktrial.testkit.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A costly value that is made on first use. A failed attempt is made again by the next caller. */
public final class Lazy<T> {
  private final Factory<T> factory;
  private @Nullable T value;

  public interface Factory<T> {
    T make() throws IOException;
  }

  public Lazy(Factory<T> factory) {
    this.factory = factory;
  }

  public synchronized T get() {
    if (value == null) {
      try {
        value = factory.make();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return value;
  }
}
