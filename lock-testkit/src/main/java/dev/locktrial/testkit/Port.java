package dev.locktrial.testkit;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A loopback TCP port that no other user of the kit takes, in any JVM, even while nothing listens
 * on it. The reservation is the UDP port of the same number: taking it is atomic, and the kernel
 * gives it back when the JVM dies.
 */
public final class Port implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  // Below the ports that kernels give to outgoing connections. All have five digits, so one can
  // replace another in a reply without changing its length.
  private static final int FIRST = 10_000;
  private static final int END = 32_768;

  private final int number;
  private final DatagramSocket reservation;

  private Port(int number, DatagramSocket reservation) {
    this.number = number;
    this.reservation = reservation;
  }

  public static Port reserve() {
    IOException lastFailure = null;
    for (int attempt = 0; attempt < 1_000; attempt++) {
      try {
        return reserve(ThreadLocalRandom.current().nextInt(FIRST, END));
      } catch (IOException e) {
        lastFailure = e;
      }
    }
    throw new IllegalStateException("Found no free port on " + HOST, lastFailure);
  }

  static Port reserve(int number) throws IOException {
    Port port = new Port(number, new DatagramSocket(loopback(number)));
    // The probe binds but does not listen. A child process has a copy of every socket for a moment
    // while it starts, and its copy of a listener would keep the port's real user from binding.
    try (Socket probe = new Socket()) {
      probe.setReuseAddress(true);
      probe.bind(loopback(number));
      return port;
    } catch (IOException e) {
      port.close();
      throw e;
    }
  }

  public Address address() {
    return new Address(HOST, number);
  }

  ServerSocket listen() throws IOException {
    ServerSocket listener = new ServerSocket();
    try {
      listener.setReuseAddress(true);
      listener.bind(loopback(number), 1_024);
      return listener;
    } catch (IOException e) {
      listener.close();
      throw e;
    }
  }

  @Override
  public void close() {
    reservation.close();
  }

  private static InetSocketAddress loopback(int number) throws IOException {
    return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), number);
  }
}
