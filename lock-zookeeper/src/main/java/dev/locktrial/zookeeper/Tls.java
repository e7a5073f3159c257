package dev.locktrial.zookeeper;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.apache.zookeeper.client.ZKClientConfig;

/** Which servers to trust: those that a PEM file vouches for, or else the JVM's authorities. */
final class Tls {
  private final Optional<String> caFile;
  private final SSLContext context;

  Tls(Optional<String> caFile) {
    this.caFile = caFile;
    try {
      context = caFile.isPresent() ? trusting(Path.of(caFile.get())) : SSLContext.getDefault();
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException(
          "Cannot read PEM certificates from " + caFile.orElse("the JVM's trust store") + ": " + e,
          e);
    }
  }

  void configure(ZKClientConfig config) {
    config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
    config.setProperty(
        ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
    config.setProperty("zookeeper.ssl.hostnameVerification", "true");
    // Whoever controls reverse DNS could otherwise choose the name that is verified.
    config.setProperty("zookeeper.ssl.allowReverseDnsLookup", "false");
    caFile.ifPresent(file -> {
      config.setProperty("zookeeper.ssl.trustStore.location", file);
      config.setProperty("zookeeper.ssl.trustStore.type", "PEM");
    });
  }

  /** Shakes hands as the client would. Closing the plain socket ends the secure one. */
  Socket handshake(Socket plain, Address server) throws IOException {
    SSLSocket socket =
        (SSLSocket)
            context.getSocketFactory().createSocket(plain, server.host(), server.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  private static SSLContext trusting(Path file) throws IOException, GeneralSecurityException {
    KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
    authorities.load(null, null);
    try (InputStream in = Files.newInputStream(file)) {
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        authorities.setCertificateEntry("authority-" + authorities.size(), each);
      }
    }
    if (authorities.size() == 0) {
      throw new CertificateException("the file holds none");
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(authorities);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
