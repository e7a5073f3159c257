package dev.locktrial.testkit;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the servers of a cluster are set up. Immutable. An option that a store lacks is ignored. */
public final class ServerOptions {
  private static final ServerOptions DEFAULTS =
      new ServerOptions(null, false, false, false, Map.of());

  private final @Nullable String password;
  private final boolean tls;
  private final boolean persistence;
  private final boolean synchronousStandby;
  private final Map<String, String> settings;

  private ServerOptions(
      @Nullable String password,
      boolean tls,
      boolean persistence,
      boolean synchronousStandby,
      Map<String, String> settings) {
    this.password = password;
    this.tls = tls;
    this.persistence = persistence;
    this.synchronousStandby = synchronousStandby;
    this.settings = settings;
  }

  /** No password, no TLS, no Redis persistence, and an asynchronous standby. */
  public static ServerOptions defaults() {
    return DEFAULTS;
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
        oneLine("The password", password), tls, persistence, synchronousStandby, settings);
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

  Optional<String> password() {
    return Optional.ofNullable(password);
  }

  boolean tls() {
    return tls;
  }

  boolean persistence() {
    return persistence;
  }

  boolean synchronousStandby() {
    return synchronousStandby;
  }

  Map<String, String> settings() {
    return settings;
  }

  private static String oneLine(String what, String text) {
    if (text.contains("\n") || text.contains("\r")) {
      throw new IllegalArgumentException(what + " must be one line");
    }
    return text;
  }
}
