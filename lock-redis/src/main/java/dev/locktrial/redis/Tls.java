package dev.locktrial.redis;

import dev.locktrial.support.Failures;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** TLS settings. The server's certificate and host name are always verified. */
record Tls(TrustManagerFactory trust, @Nullable KeyManagerFactory keys, SSLContext context) {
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
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(caFile == null ? null : certificates(caFile));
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
    SSLSocket socket =
        (SSLSocket)
            context.getSocketFactory().createSocket(plain, address.host(), address.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    try {
      socket.startHandshake();
    } catch (IOException e) {
      throw new IOException("the TLS handshake failed", e);
    }
    return socket;
  }

  private static KeyStore certificates(String file) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream in = new FileInputStream(file)) {
      for (Certificate found : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("ca-" + store.size(), found);
      }
    }
    if (store.size() == 0) {
      throw new CertificateException("it holds no certificate");
    }
    return store;
  }

  private static KeyManagerFactory keys(String file, String password)
      throws IOException, GeneralSecurityException {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(new File(file), password.toCharArray()), password.toCharArray());
    return keys;
  }
}
