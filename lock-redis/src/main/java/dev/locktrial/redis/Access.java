package dev.locktrial.redis;

import dev.locktrial.url.LockUrl;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How to get into a server. Not a record, whose {@code toString} would print the password. */
final class Access {
  final @Nullable String user;
  final @Nullable String password;
  final int database;
  final @Nullable Tls tls;

  private Access(
      @Nullable String user, @Nullable String password, int database, @Nullable Tls tls) {
    this.user = user;
    this.password = password;
    this.database = database;
    this.tls = tls;
  }

  /** The options that every Redis backend takes, and the given ones. */
  static Set<String> optionsAnd(String... more) {
    Set<String> options = new HashSet<>(List.of(more));
    options.addAll(
        List.of(
            "user", "password", "tls", "caFile", "keyStore", "keyStorePassword", "allowEviction"));
    return options;
  }

  /**
   * Reads a URL.
   *
   * @param database the part of the URL's path that names a database; may be empty
   */
  static Access of(LockUrl url, String database) {
    if (!database.matches("\\d{0,5}")) {
      throw new IllegalArgumentException(
          "Malformed lock URL: the path must end with a database number, or have none");
    }
    if (url.text("user").isPresent() && url.text("password").isEmpty()) {
      throw new IllegalArgumentException("The option user needs the option password");
    }
    return new Access(
        url.text("user").orElse(null),
        url.text("password").orElse(null),
        database.isEmpty() ? 0 : Integer.parseInt(database),
        Tls.of(url));
  }

  /** The same transport, with other credentials and no database. */
  Access as(@Nullable String otherUser, @Nullable String otherPassword) {
    return new Access(otherUser, otherPassword, 0, tls);
  }
}
