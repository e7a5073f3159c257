package dev.locktrial.testkit.proxy;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.process.ExitCleanup;
import dev.locktrial.testkit.process.Lazy;
import dev.locktrial.testkit.process.Platform;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** The self-signed certificate that all of this JVM's servers present. */
public final class Tls {
  /**
   * PKCS12 requires a password. The key is protected by file permissions, and dies with the JVM.
   */
  public static final String STORE_PASSWORD = "locktrial";

  private static final String ALIAS = "server";
  private static final Lazy<Tls> INSTANCE = new Lazy<>(Tls::new);

  public final Path keyStore;
  public final Path certificate;
  public final Path key;
  private final SSLSocketFactory sockets;

  private Tls() throws IOException {
    Path directory = ExitCleanup.get().newDirectory("tls");
    keyStore = directory.resolve("server.p12");
    generate(keyStore);
    try {
      char[] password = STORE_PASSWORD.toCharArray();
      KeyStore store = KeyStore.getInstance(keyStore.toFile(), password);
      certificate =
          Files.writeString(
              directory.resolve("ca.pem"),
              pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded()));
      key =
          Directories.writePrivate(
              directory.resolve("key.pem"),
              pem("PRIVATE KEY", store.getKey(ALIAS, password).getEncoded()));
      // "PKIX" would decrypt the key at every handshake. That is so slow that Redis nodes time out
      // and reconnect before their handshakes end.
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(store, password);
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      sockets = context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot read the generated certificate", e);
    }
  }

  public static Tls get() {
    return INSTANCE.get();
  }

  /** Connects to a server, with one timeout for connecting and for each read. */
  public static Socket connect(Address address, boolean tls, Duration timeout) throws IOException {
    Socket socket = new Socket();
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout((int) timeout.toMillis());
      socket.connect(
          new InetSocketAddress(address.host(), address.port()), (int) timeout.toMillis());
      return tls ? get().asClient(socket) : socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  Socket asClient(Socket plain) throws IOException {
    return sockets.createSocket(plain, Port.HOST, plain.getPort(), true);
  }

  Socket asServer(Socket plain) throws IOException {
    return sockets.createSocket(plain, null, true);
  }

  private static void generate(Path keyStore) throws IOException {
    List<String> command = new ArrayList<>(List.of(Platform.jdkTool("keytool"), "-genkeypair"));
    command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"));
    command.addAll(List.of("-alias", ALIAS, "-keyalg", "EC", "-groupname", "secp256r1"));
    command.addAll(List.of("-dname", "CN=localhost", "-ext", "san=dns:localhost,ip:" + Port.HOST));
    command.addAll(List.of("-startdate", "-1d", "-validity", "30"));
    command.addAll(List.of("-keystore", keyStore.toString(), "-storepass", STORE_PASSWORD));
    ChildProcess.run(command);
    Files.setPosixFilePermissions(keyStore, PosixFilePermissions.fromString("rw-------"));
  }

  private static String pem(String type, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(type, body, type);
  }
}
