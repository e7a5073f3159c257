package dev.locktrial.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.contract.Locks;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** TLS in front of a plain server, with a certificate for localhost but not for 127.0.0.1. */
final class TlsFront implements AutoCloseable {
  private static final String STORE_PASSWORD = "changeit";

  private final Path certificate;
  private final ServerSocket listener;

  TlsFront(Address server, Path directory) throws Exception {
    KeyStore store = generate(directory.resolve("front.p12"));
    certificate =
        Files.writeString(
            directory.resolve("front.pem"),
            "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(
                    Base64.getMimeEncoder()
                        .encodeToString(store.getCertificate("front").getEncoded())));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, STORE_PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    listener =
        context.getServerSocketFactory().createServerSocket(0, 0, InetAddress.getLoopbackAddress());
    Locks.inBackground(() -> {
      while (true) {
        Socket client = listener.accept();
        Socket upstream = new Socket(server.host(), server.port());
        Locks.inBackground(() -> copy(client, upstream));
        Locks.inBackground(() -> copy(upstream, client));
      }
    });
  }

  String url(String host) {
    return "zookeeper://%s:%d/front?tls=true&caFile=%s"
        .formatted(host, listener.getLocalPort(), certificate);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private static long copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      return from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  private static KeyStore generate(Path file) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-alias", "front", "-keyalg", "EC"));
    command.addAll(List.of("-dname", "CN=front", "-ext", "san=dns:localhost"));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", STORE_PASSWORD));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    return KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
  }
}
