package dev.locktrial.testkit;

import dev.locktrial.testkit.redis.Sentinel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.HostAndPort;

/** What a client needs to be told about a cluster. */
final class Clients {
  private Clients() {}

  static List<HostAndPort> addresses(String url) {
    return Arrays.stream(url.split("/", -1)[2].split(",")).map(HostAndPort::from).toList();
  }

  static RedissonClient redisson(String url) {
    String[] seeds =
        addresses(url).stream().map(address -> "redis://" + address).toArray(String[]::new);
    Config config = new Config();
    config.setNettyThreads(2);
    if (url.startsWith("redis-sentinel:")) {
      config.useSentinelServers().setMasterName(Sentinel.MASTER_NAME).addSentinelAddress(seeds);
    } else {
      config.useClusterServers().addNodeAddress(seeds);
    }
    return Redisson.create(config);
  }

  /** Trusts only the cluster's certificate. */
  static SSLSocketFactory trusting(Cluster cluster) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    try (InputStream pem = Files.newInputStream(cluster.caFile())) {
      store.setCertificateEntry(
          "ca", CertificateFactory.getInstance("X.509").generateCertificate(pem));
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context.getSocketFactory();
  }
}
