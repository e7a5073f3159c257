package dev.locktrial.zookeeper.client;

import dev.locktrial.support.TlsClients;
import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import org.apache.zookeeper.client.ZKClientConfig;
import org.jspecify.annotations.Nullable;

/** Which servers to trust: those that a PEM file vouches for, or else the JVM's authorities. */
record Tls(@Nullable String caFile, SSLContext context) {
  static Tls trusting(@Nullable String caFile) {
    try {
      if (caFile == null) {
        return new Tls(null, SSLContext.getDefault());
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, TlsClients.trusting(caFile).getTrustManagers(), null);
      return new Tls(caFile, context);
    } catch (IOException | GeneralSecurityException e) {
      String source = caFile == null ? "the JVM's trust store" : caFile;
      throw new IllegalArgumentException(
          "Cannot read PEM certificates from " + source + ": " + e, e);
    }
  }

  void configure(ZKClientConfig config) {
    config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
    config.setProperty(
        ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
    config.setProperty("zookeeper.ssl.hostnameVerification", "true");
    // Whoever controls reverse DNS could otherwise choose the name that is verified.
    config.setProperty("zookeeper.ssl.allowReverseDnsLookup", "false");
    if (caFile != null) {
      config.setProperty("zookeeper.ssl.trustStore.location", caFile);
      config.setProperty("zookeeper.ssl.trustStore.type", "PEM");
    }
  }
}
