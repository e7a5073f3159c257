package dev.locktrial.redis.topology;

import dev.locktrial.url.LockUrl;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The credentials, database and TLS settings with which to connect to a server. */
public record ConnectionOptions(
    @Nullable String user, @Nullable String password, int database, @Nullable Tls tls) {
  /** The names of the URL options that every Redis backend takes, and the given ones. */
  public static Set<String> namesAnd(String... more) {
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
  public static ConnectionOptions of(LockUrl url, String database) {
    if (!database.matches("\\d{0,5}")) {
      throw new IllegalArgumentException(
          "Malformed lock URL: the path must end with a database number, or have none");
    }
    if (url.text("user").isPresent() && url.text("password").isEmpty()) {
      throw new IllegalArgumentException("The option user needs the option password");
    }
    return new ConnectionOptions(
        url.text("user").orElse(null),
        url.text("password").orElse(null),
        database.isEmpty() ? 0 : Integer.parseInt(database),
        Tls.of(url));
  }

  /** The same transport, with other credentials and no database. */
  ConnectionOptions as(@Nullable String otherUser, @Nullable String otherPassword) {
    return new ConnectionOptions(otherUser, otherPassword, 0, tls);
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return "user " + user + ", database " + database;
  }
}
