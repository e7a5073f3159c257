package dev.locktrial.support;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The client's side of TLS, for backends that open sockets of their own. */
public final class TlsClients {
  private TlsClients() {}

  /** Trusts the certificates of a PEM file or, if there is no file, the JVM's authorities. */
  public static TrustManagerFactory trusting(@Nullable String caFile)
      throws IOException, GeneralSecurityException {
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(caFile == null ? null : certificates(caFile));
    return trust;
  }

  /** Starts TLS, and verifies the host's name. Closing the plain socket ends the secure one. */
  public static Socket handshake(SSLContext context, Socket plain, String host) throws IOException {
    var socket =
        (SSLSocket) context.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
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
}
