package dev.locktrial.zookeeper.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.url.LockUrl;
import java.util.Optional;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.SaslClientCallbackHandler;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;

/** One service's user and password, and the way that it presents them. Immutable. */
public record Credentials(String user, String password, boolean sasl, String section) {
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

  public void present(ZooKeeper client) {
    if (!sasl) {
      client.addAuthInfo("digest", digest());
    }
  }

  byte[] digest() {
    return (user + ":" + password).getBytes(UTF_8);
  }

  /** With the protocol and server name that ZooKeeper fixes for DIGEST-MD5. */
  SaslClient newSaslClient() throws SaslException {
    var callbacks = new SaslClientCallbackHandler(password, "Client");
    String[] mechanism = {"DIGEST-MD5"};
    return Sasl.createSaslClient(mechanism, user, "zookeeper", "zk-sasl-md5", null, callbacks);
  }

  public void withdraw() {
    JaasSections.remove(section);
  }

  /** Lists the possible causes, since the server does not say which it is. */
  public String whyRefused(String root) {
    return "authentication failed: the user or password is wrong, the user has no rights to "
        + root
        + ", or the server needs auth="
        + (sasl ? "digest" : "sasl");
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return user;
  }
}
