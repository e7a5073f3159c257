package dev.locktrial.zookeeper.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.spi.Scheduler;
import dev.locktrial.url.Address;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

/** Fails if a new ZooKeeper client no longer has the private flag that skips its sleep. */
class ReconnectSleepTest {
  private static final int RECONNECTIONS = 30;
  private static final int SESSION_MILLIS = 120_000;

  /**
   * The sleep is random and up to a second long, so thirty of them take 15 s, give or take 1.6 s.
   * Without them, each reconnection takes a fraction of that.
   */
  @Test
  @SuppressWarnings("try")
  void theClientReconnectsWithoutSleeping() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(30_000);
      Address address =
          new Address(server.getInetAddress().getHostAddress(), server.getLocalPort());
      ServerRotation rotation =
          new ServerRotation(List.of(address), Duration.ZERO, new StoppedClock());
      try (ZooKeeper _ =
          new ZooKeeper(address.toString(), SESSION_MILLIS, _ -> {}, false, rotation)) {
        hangUp(server);
        long start = System.nanoTime();
        for (int i = 0; i < RECONNECTIONS; i++) {
          hangUp(server);
        }
        Duration taken = Duration.ofNanos(System.nanoTime() - start);
        // Otherwise closing the client would wait for an answer on its latest connection.
        server.close();
        assertThat(taken).isLessThan(Duration.ofSeconds(10));
      }
    }
  }

  /** Waits for the client's request first: it sleeps only once it has got that far. */
  private static void hangUp(ServerSocket server) throws Exception {
    try (var connection = server.accept()) {
      assertThat(connection.getInputStream().read()).isNotNegative();
    }
  }

  private static final class StoppedClock implements Scheduler {
    @Override
    public long now() {
      return 0;
    }

    @Override
    public Timer at(long time, Runnable task) {
      throw new UnsupportedOperationException();
    }
  }
}
