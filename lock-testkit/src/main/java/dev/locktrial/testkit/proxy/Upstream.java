package dev.locktrial.testkit.proxy;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * The server behind a proxy, and how the proxy connects to it.
 *
 * @param interceptors makes an interceptor for each connection
 * @param decrypted whether both sides speak TLS, which the proxy decrypts for its interceptors
 * @param retryFor how long a refused connection is tried again, on behalf of a client that would
 *     have done so if the proxy had not accepted it
 * @param delay how late each request arrives
 */
public record Upstream(
    Address address,
    Supplier<Interceptor> interceptors,
    boolean decrypted,
    Duration retryFor,
    Duration delay) {
  private static final Duration RETRY_INTERVAL = Duration.ofMillis(20);

  public static Upstream plain(Address address) {
    return intercepted(address, () -> Interceptor.NONE, false);
  }

  public static Upstream intercepted(
      Address address, Supplier<Interceptor> interceptors, boolean decrypted) {
    return new Upstream(address, interceptors, decrypted, Duration.ZERO, Duration.ZERO);
  }

  Socket connect() throws IOException {
    long deadline = System.nanoTime() + retryFor.toNanos();
    while (true) {
      try {
        Socket socket = new Socket(address.host(), address.port());
        socket.setTcpNoDelay(true);
        return socket;
      } catch (ConnectException e) {
        if (System.nanoTime() - deadline >= 0) {
          throw e;
        }
        LockSupport.parkNanos(RETRY_INTERVAL.toNanos());
      }
    }
  }
}
