package dev.locktrial.zookeeper.client;

import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.TlsClients;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.PathUtils;

/** What a URL asks for, checked before anything connects. Immutable. */
public final class Settings {
  private static final int DEFAULT_PORT = 2181;
  private static final String DEFAULT_ROOT = "/locktrial";
  private static final int MAX_ROOT_LENGTH = 512;

  /** One reply may list the queues of a whole batch of locks. */
  private static final int MAX_REPLY_BYTES = 64 << 20;

  /** It bounds the only blocking call, the one that closes the session. */
  private static final int CLOSE_TIMEOUT_MILLIS = 1000;

  /** Just under the servers' default {@code jute.maxbuffer}. */
  private static final int DEFAULT_SESSION_BYTES = 1_000_000;

  public final int maxSessionBytes;
  public final Duration sitOut;
  public final boolean setsSitOut;
  public final List<Address> servers;
  public final String root;
  public final Optional<Credentials> credentials;
  private final Optional<Tls> tls;

  public Settings(StoreContext context) {
    LockUrl url = context.url();
    setsSitOut = url.duration("sitOut").isPresent();
    sitOut =
        setsSitOut
            ? SitOut.optionOf(context)
            : Collections.max(List.of(StoreContext.DEFAULT_TERM, context.term()));
    servers = url.addresses(DEFAULT_PORT);
    root = root(url.path());
    maxSessionBytes = url.count("maxSessionBytes").orElse(DEFAULT_SESSION_BYTES);
    credentials = Credentials.of(url, context.serviceId());
    if (url.text("caFile").isPresent() && !url.flag("tls")) {
      throw new IllegalArgumentException("The option caFile needs tls=true");
    }
    tls =
        url.flag("tls")
            ? Optional.of(Tls.trusting(url.text("caFile").orElse(null)))
            : Optional.empty();
  }

  public ZKClientConfig clientConfig() {
    ZKClientConfig config = new ZKClientConfig();
    // By default the client would log in as whoever the JVM's JAAS configuration names.
    config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
    config.setProperty(ZKClientConfig.DISABLE_AUTO_WATCH_RESET, "false");
    config.setProperty(ZKClientConfig.JUTE_MAXBUFFER, Integer.toString(MAX_REPLY_BYTES));
    config.setProperty(
        ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, Integer.toString(CLOSE_TIMEOUT_MILLIS));
    tls.ifPresent(secure -> secure.configure(config));
    credentials.ifPresent(given -> given.offer(config));
    return config;
  }

  public boolean usesTls() {
    return tls.isPresent();
  }

  /** Connects a socket as the client would. Under TLS, use the result, and close the plain one. */
  public Socket connect(Socket plain, Address server, int timeoutMillis) throws IOException {
    plain.connect(new InetSocketAddress(server.host(), server.port()), timeoutMillis);
    plain.setSoTimeout(timeoutMillis);
    plain.setTcpNoDelay(true);
    return tls.isPresent()
        ? TlsClients.handshake(tls.get().context(), plain, server.host())
        : plain;
  }

  @SuppressWarnings("UnusedException") // The cause quotes the path, which may be a password's tail.
  private static String root(String path) {
    if (path.isEmpty()) {
      return DEFAULT_ROOT;
    }
    String root = "/" + (path.endsWith("/") ? path.substring(0, path.length() - 1) : path);
    if (root.equals("/") || (root + "/").startsWith("/zookeeper/")) {
      throw new IllegalArgumentException("The root must not be / or lie in /zookeeper");
    }
    if (root.length() > MAX_ROOT_LENGTH) {
      throw new IllegalArgumentException(
          "The root must not be longer than " + MAX_ROOT_LENGTH + " characters");
    }
    try {
      PathUtils.validatePath(root);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The root is not a ZooKeeper path: it has an empty or relative part, or a character that"
              + " ZooKeeper refuses");
    }
    return root;
  }
}
