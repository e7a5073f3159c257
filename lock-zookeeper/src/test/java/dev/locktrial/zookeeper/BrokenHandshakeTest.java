package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.ready;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.zookeeper.Operator.withNoSitOut;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class BrokenHandshakeTest {
  private final AtomicBoolean resetNext = new AtomicBoolean();
  private final List<Socket> accepted = new CopyOnWriteArrayList<>();

  @Test
  void aConnectionThatIsResetDuringSaslDoesNotDisableTheService() throws IOException {
    try (Cluster zooKeeper =
            Clusters.zooKeeperStandalone(ServerOptions.defaults().withPassword("secret"));
        ServerSocket front = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      inBackground(() -> serve(front, zooKeeper.primary().address()));
      try (LockService locks =
          ready(withNoSitOut("zookeeper://locktrial:secret@127.0.0.1:" + front.getLocalPort()))) {
        for (int round = 0; round < 5; round++) {
          resetNext.set(true);
          for (Socket client : accepted) {
            client.close();
          }
          eventually().until(() -> !resetNext.get());

          try (Lease lease = take(locks, newName())) {
            assertThat(lease.isValid()).isTrue();
          }
        }
      }
    }
  }

  private boolean serve(ServerSocket front, Address target) throws IOException {
    while (!front.isClosed()) {
      Socket client = front.accept();
      Socket server = new Socket(target.host(), target.port());
      boolean resets = resetNext.getAndSet(false);
      accepted.add(client);
      inBackground(() -> {
        try (server) {
          return client.getInputStream().transferTo(server.getOutputStream());
        }
      });
      inBackground(() -> answer(server, client, resets));
    }
    return true;
  }

  /** A reset follows the server's first reply, which the client answers with its first of SASL. */
  private static long answer(Socket server, Socket client, boolean resets) throws IOException {
    try (client) {
      if (!resets) {
        return server.getInputStream().transferTo(client.getOutputStream());
      }
      byte[] reply = new byte[1024];
      int length = server.getInputStream().read(reply);
      client.setSoLinger(true, 0);
      client.setTcpNoDelay(true);
      client.getOutputStream().write(reply, 0, length);
      return length;
    }
  }
}
