package dev.locktrial.testkit;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Where a proxy leads, and how.
 *
 * @param taps makes a tap for each connection
 * @param decrypted whether both sides speak TLS, which the proxy opens so that its taps can read
 * @param patience how long a refused connection is tried again, on behalf of a client that would
 *     have done so if the proxy had not accepted it
 * @param delay how late each request arrives
 */
record Upstream(
    Address address, Supplier<Tap> taps, boolean decrypted, Duration patience, Duration delay) {
  private static final long RETRY_MILLIS = 20;

  static Upstream plain(Address address) {
    return tapped(address, () -> Tap.NONE, false);
  }

  static Upstream tapped(Address address, Supplier<Tap> taps, boolean decrypted) {
    return new Upstream(address, taps, decrypted, Duration.ZERO, Duration.ZERO);
  }

  Upstream withPatience(Duration patience) {
    return new Upstream(address, taps, decrypted, patience, delay);
  }

  Upstream withDelay(Duration delay) {
    return new Upstream(address, taps, decrypted, patience, delay);
  }

  Socket connect() throws IOException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      try {
        Socket socket = new Socket(address.host(), address.port());
        socket.setTcpNoDelay(true);
        return socket;
      } catch (ConnectException e) {
        if (System.nanoTime() - deadline >= 0) {
          throw e;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS));
      }
    }
  }
}
