package dev.locktrial.testkit;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * How the servers of a cluster are set up. Start from {@link #defaults}. An option that a store
 * lacks is ignored.
 */
public record ServerOptions(
    Optional<String> password,
    boolean tls,
    boolean persistence,
    boolean synchronousStandby,
    Map<String, String> settings) {
  /** No password, no TLS, no Redis persistence, and an asynchronous standby. */
  public static ServerOptions defaults() {
    return new ServerOptions(Optional.empty(), false, false, false, Map.of());
  }

  /**
   * Requires a password: of the default user on Redis and its sentinels, of {@code postgres} by
   * SCRAM-SHA-256, and of {@code locktrial} on ZooKeeper by SASL DIGEST-MD5.
   */
  public ServerOptions withPassword(String password) {
    if (password.isEmpty()) {
      throw new IllegalArgumentException("The password is empty");
    }
    return new ServerOptions(
        Optional.of(oneLine("The password", password)),
        tls,
        persistence,
        synchronousStandby,
        settings);
  }

  /** Accepts only TLS from clients, who trust {@link Cluster#caFile} and need no certificate. */
  public ServerOptions withTls() {
    return new ServerOptions(password, true, persistence, synchronousStandby, settings);
  }

  /** Makes Redis write every change to disk before it answers. */
  public ServerOptions withPersistence() {
    return new ServerOptions(password, tls, true, synchronousStandby, settings);
  }

  /** Makes a PostgreSQL commit wait for the standby. */
  public ServerOptions withSynchronousStandby() {
    return new ServerOptions(password, tls, persistence, true, settings);
  }

  /** Adds a line to every node's redis.conf, zoo.cfg or postgresql.conf. It overrides the kit's. */
  public ServerOptions withSetting(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(settings);
    more.put(oneLine("A setting's name", name), oneLine("The value of " + name, value));
    return new ServerOptions(
        password, tls, persistence, synchronousStandby, Collections.unmodifiableMap(more));
  }

  private static String oneLine(String what, String text) {
    if (text.contains("\n") || text.contains("\r")) {
      throw new IllegalArgumentException(what + " must be one line");
    }
    return text;
  }
}
