package dev.locktrial.engine;

import dev.locktrial.LockService;
import dev.locktrial.spi.Keys;
import java.util.Objects;

/** A checked lock name, with the key that stores use for it. */
record LockName(String text, String key) {
  private static final int QUOTED_LENGTH = 80;

  static LockName of(String name) {
    int length = Objects.requireNonNull(name, "A lock name must not be null").length();
    if (length == 0 || length > LockService.MAX_NAME_LENGTH) {
      throw new IllegalArgumentException(
          "A lock name must have from 1 to %d characters, not %d"
              .formatted(LockService.MAX_NAME_LENGTH, length));
    }
    return new LockName(name, Keys.of(name));
  }

  /** The name among locks of another kind. */
  LockName among(String kind) {
    return new LockName(text, key + kind);
  }

  /** The name for a message: quoted, short, and unable to start a new line in a log. */
  @Override
  public String toString() {
    String start = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
    return "'" + start.replaceAll("\\p{Cntrl}", "?") + "'";
  }
}
