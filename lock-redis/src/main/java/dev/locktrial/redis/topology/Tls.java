package dev.locktrial.redis.topology;

import dev.locktrial.support.Failures;
import dev.locktrial.support.TlsClients;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** TLS settings. The server's certificate and host name are always verified. */
public record Tls(TrustManagerFactory trust, @Nullable KeyManagerFactory keys, SSLContext context) {
  /** Returns null for a URL that asks for no TLS. Naming a certificate asks for it. */
  static @Nullable Tls of(LockUrl url) {
    String caFile = url.text("caFile").orElse(null);
    String keyStore = url.text("keyStore").orElse(null);
    if (!url.flag("tls")
        && !url.scheme().endsWith("rediss")
        && caFile == null
        && keyStore == null) {
      return null;
    }
    String option = "caFile";
    try {
      TrustManagerFactory trust = TlsClients.trusting(caFile);
      option = "keyStore";
      KeyManagerFactory keys =
          keyStore == null ? null : keys(keyStore, url.text("keyStorePassword").orElse(""));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys == null ? null : keys.getKeyManagers(), trust.getTrustManagers(), null);
      return new Tls(trust, keys, context);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException("Cannot read " + option + ": " + Failures.describe(e), e);
    }
  }

  Socket secure(Socket plain, Address address) throws IOException {
    try {
      return TlsClients.handshake(context, plain, address.host());
    } catch (IOException e) {
      throw new IOException("the TLS handshake failed", e);
    }
  }

  private static KeyManagerFactory keys(String file, String password)
      throws IOException, GeneralSecurityException {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(new File(file), password.toCharArray()), password.toCharArray());
    return keys;
  }
}
