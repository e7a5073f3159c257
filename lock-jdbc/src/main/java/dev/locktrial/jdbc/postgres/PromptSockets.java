package dev.locktrial.jdbc.postgres;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import javax.net.SocketFactory;

/**
 * Makes notifications arrive a millisecond sooner. After each one, the driver looks for another by
 * reading with a time-out of 1 ms, which would delay every hand-over of a lock. On these sockets
 * such a read ends at once. {@code PromptSocketsTest} fails if a new driver defeats this. The class
 * is public so that the driver can load it.
 */
public final class PromptSockets extends SocketFactory {
  private static final int PEEK_MILLIS = 1;

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public InputStream getInputStream() throws IOException {
        return new FilterInputStream(super.getInputStream()) {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            if (getSoTimeout() == PEEK_MILLIS && in.available() == 0) {
              throw new SocketTimeoutException("Nothing more has arrived");
            }
            return in.read(buffer, offset, length);
          }
        };
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    throw unconnectedOnly();
  }

  private static IOException unconnectedOnly() {
    return new IOException("The driver connects these sockets itself");
  }
}
