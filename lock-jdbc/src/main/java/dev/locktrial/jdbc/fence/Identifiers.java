package dev.locktrial.jdbc.fence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** Quotes the names of tables and columns, so that none can be read as SQL. */
final class Identifiers {
  /** PostgreSQL silently cuts a longer name short, and it might then mean another one. */
  private static final int MAX_BYTES = 63;

  private Identifiers() {}

  /** Quotes {@code table} or {@code schema.table}. */
  static String table(String name) {
    String[] parts = name.split("\\.", -1);
    if (parts.length > 2) {
      throw new IllegalArgumentException("Expected table or schema.table, but got " + name);
    }
    return Arrays.stream(parts).map(Identifiers::quote).collect(joining("."));
  }

  static String quote(String name) {
    if (name.isEmpty() || name.contains("\0") || name.getBytes(UTF_8).length > MAX_BYTES) {
      throw new IllegalArgumentException(
          "An SQL name has 1 to %d bytes and no NUL, but got '%s'".formatted(MAX_BYTES, name));
    }
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
