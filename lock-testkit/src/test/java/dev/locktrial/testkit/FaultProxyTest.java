package dev.locktrial.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.locktrial.testkit.proxy.Tls;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class FaultProxyTest {
  private final Port port = Port.reserve();
  private final FaultProxy proxy = FaultProxy.to(port.address());
  private ServerSocket listener;
  private Socket client;
  private Socket server;

  @BeforeEach
  void connect() throws IOException {
    listener = port.listen();
    client = dial();
    server = listener.accept();
  }

  @AfterEach
  void close() throws IOException {
    try (port;
        proxy) {
      client.close();
      server.close();
      listener.close();
    }
  }

  @Test
  void aBlackHoleKeepsBytesAndTheCloseBackUntilHealed() throws IOException {
    proxy.blackHole();
    client.getOutputStream().write(1);
    proxy.awaitHeldBytes();
    client.getOutputStream().write(2);
    client.close();
    assertSilent(server);

    proxy.heal();

    assertThat(server.getInputStream().readAllBytes()).containsExactly(1, 2);
  }

  @Test
  void aConnectionMadeIntoABlackHoleArrivesOnlyWhenHealed() throws IOException {
    proxy.blackHole();
    try (Socket late = dial()) {
      late.getOutputStream().write(1);
      proxy.awaitHeldBytes();
      listener.setSoTimeout(100);
      assertThatThrownBy(listener::accept).isInstanceOf(SocketTimeoutException.class);

      proxy.heal();

      listener.setSoTimeout(0);
      try (Socket arrived = listener.accept()) {
        assertThat(arrived.getInputStream().read()).isEqualTo(1);
      }
    }
  }

  @Test
  void heldRepliesLetRequestsThrough() throws IOException {
    proxy.holdReplies();
    client.getOutputStream().write(1);
    assertThat(server.getInputStream().read()).isEqualTo(1);
    server.getOutputStream().write(2);
    server.close();
    proxy.awaitHeldBytes();
    assertSilent(client);

    proxy.heal();

    assertThat(client.getInputStream().readAllBytes()).containsExactly(2);
  }

  @Test
  void aCutDiscardsWhatWasKeptBackAndRefusesUntilHealed() throws IOException {
    proxy.blackHole();
    client.getOutputStream().write(1);
    proxy.awaitHeldBytes();

    proxy.cut();
    assertThatThrownBy(this::dial).isInstanceOf(ConnectException.class);
    assertThat(proxy.connections()).isZero();
    proxy.heal();

    assertThat(server.getInputStream().read()).isEqualTo(-1);
    try (Socket again = dial();
        Socket arrived = listener.accept()) {
      again.getOutputStream().write(2);
      assertThat(arrived.getInputStream().read()).isEqualTo(2);
    }
  }

  @Test
  void aClientThatLeavesIsNoLongerCounted() throws IOException {
    assertThat(proxy.connections()).isOne();
    client.close();
    await().until(() -> proxy.connections() == 0);
  }

  @Test
  void aPortStaysReservedWhileNothingListensOnIt() {
    proxy.cut();
    assertThatThrownBy(() -> Port.reserve(proxy.address().port())).isInstanceOf(IOException.class);
  }

  private Socket dial() throws IOException {
    return Tls.connect(proxy.address(), false, Duration.ofSeconds(30));
  }

  @Test
  void aProxyListensAndListensAgainWhileProcessesAreBeingStarted() {
    CompletableFuture<Void> starting =
        CompletableFuture.runAsync(() -> {
          for (int i = 0; i < 100; i++) {
            ChildProcess.start(List.of("true")).onExit().join();
          }
        });
    do {
      try (FaultProxy another = FaultProxy.to(port.address())) {
        another.cut();
        another.heal();
        assertThatThrownBy(() ->
                new ServerSocket(another.address().port(), 1, InetAddress.getLoopbackAddress())
                    .close())
            .isInstanceOf(BindException.class);
      }
    } while (!starting.isDone());
    starting.join();
  }

  private static void assertSilent(Socket socket) throws IOException {
    socket.setSoTimeout(100);
    assertThatThrownBy(() -> socket.getInputStream().read())
        .isInstanceOf(SocketTimeoutException.class);
    socket.setSoTimeout(0);
  }
}
