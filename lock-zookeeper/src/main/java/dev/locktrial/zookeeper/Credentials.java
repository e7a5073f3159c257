package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.url.LockUrl;
import java.util.Optional;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;

/** One service's user and password, and the way that it presents them. Immutable. */
final class Credentials {
  private final String user;
  private final String password;
  private final boolean sasl;
  private final String section;

  private Credentials(String user, String password, boolean sasl, String section) {
    this.user = user;
    this.password = password;
    this.sasl = sasl;
    this.section = section;
  }

  static Optional<Credentials> of(LockUrl url, String serviceId) {
    if (url.text("user").or(() -> url.text("password")).or(() -> url.text("auth")).isEmpty()) {
      return Optional.empty();
    }
    String user = url.text("user").orElse("");
    String password = url.text("password").orElse("");
    String auth = url.text("auth").orElse("sasl");
    if (user.isEmpty() || password.isEmpty()) {
      throw new IllegalArgumentException(
          "ZooKeeper takes a user and a password together: zookeeper://user:password@host");
    }
    if (user.contains(":")) {
      throw new IllegalArgumentException("A ZooKeeper user must not contain a colon");
    }
    if (!auth.equals("sasl") && !auth.equals("digest")) {
      throw new IllegalArgumentException("The option auth must be sasl or digest");
    }
    return Optional.of(
        new Credentials(user, password, auth.equals("sasl"), "locktrial-" + serviceId));
  }

  /** Prepares SASL, which the client then repeats on each connection until {@link #withdraw}. */
  void offer(ZKClientConfig config) {
    if (sasl) {
      JaasSections.add(section, user, password);
      config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "true");
      config.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, section);
      // Only Kerberos uses a principal, but without one the client asks reverse DNS for it.
      config.setProperty(ZKClientConfig.ZOOKEEPER_SERVER_PRINCIPAL, "zookeeper/unused");
      // The client refuses DIGEST-MD5 in this mode, which is its default.
      config.setProperty("zookeeper.fips-mode", "false");
    }
  }

  void present(ZooKeeper client) {
    if (!sasl) {
      client.addAuthInfo("digest", digest());
    }
  }

  boolean usesSasl() {
    return sasl;
  }

  byte[] digest() {
    return (user + ":" + password).getBytes(UTF_8);
  }

  /** With the protocol and server name that ZooKeeper fixes for DIGEST-MD5. */
  SaslClient newSaslClient() throws SaslException {
    return Sasl.createSaslClient(
        new String[] {"DIGEST-MD5"},
        user,
        "zookeeper",
        "zk-sasl-md5",
        null,
        callbacks -> {
          for (Callback callback : callbacks) {
            if (callback instanceof NameCallback name) {
              name.setName(user);
            } else if (callback instanceof PasswordCallback secret) {
              secret.setPassword(password.toCharArray());
            } else if (callback instanceof RealmCallback realm) {
              realm.setText(realm.getDefaultText());
            }
          }
        });
  }

  void withdraw() {
    JaasSections.remove(section);
  }

  /** The server does not say which of these it is. */
  String whyRefused(String root) {
    return "authentication failed: the user or password is wrong, the user has no rights to "
        + root
        + ", or the server needs auth="
        + (sasl ? "digest" : "sasl");
  }
}
