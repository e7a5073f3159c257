package dev.locktrial.testkit.proxy;

import dev.locktrial.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One proxied connection, with a blocking thread for each direction. A fault parks the thread with
 * the bytes that it has read, and TCP's own buffers keep the rest.
 */
public final class ProxiedConnection {
  enum Direction {
    REQUEST,
    REPLY
  }

  private static final int BUFFER_BYTES = 16 * 1024;
  public static final ExecutorService THREADS =
      Executors.newCachedThreadPool(new Threads().named("proxy"));

  private final Socket client;
  private final Upstream upstream;
  private final Interceptor interceptor;
  private final LongAdder sends;
  private final CopyOnWriteArrayList<FaultSwitch> switches = new CopyOnWriteArrayList<>();
  private final Set<Direction> holding = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<OutputStream> toServer = new CompletableFuture<>();
  private volatile @Nullable Socket server;
  private volatile boolean clientLeft;
  private volatile boolean closed;

  public ProxiedConnection(Socket client, Upstream upstream, LongAdder sends) {
    this.sends = sends;
    this.client = client;
    this.upstream = upstream;
    interceptor = upstream.interceptors().get();
  }

  /** Adds this connection to more switches. Their faults also apply to bytes already read. */
  public void join(FaultSwitch... more) {
    for (FaultSwitch faultSwitch : more) {
      if (switches.addIfAbsent(faultSwitch)) {
        faultSwitch.add(this);
        if (closed) {
          faultSwitch.remove(this);
        }
      }
    }
  }

  public void start() {
    try {
      client.setTcpNoDelay(true);
      Socket clientSide = upstream.decrypted() ? Tls.get().asServer(client) : client;
      InputStream requests = clientSide.getInputStream();
      OutputStream replies = clientSide.getOutputStream();
      THREADS.execute(() -> forwardRequests(requests));
      THREADS.execute(() -> forwardReplies(replies));
    } catch (IOException e) {
      close();
    }
  }

  boolean hasClient() {
    return !clientLeft;
  }

  boolean isHeldBy(FaultSwitch faultSwitch) {
    return holding.stream().anyMatch(faultSwitch::stops);
  }

  synchronized void wake() {
    notifyAll();
  }

  /** Closes the plain sockets, since closing a TLS socket can block behind a write. */
  void close() {
    closed = true;
    toServer.complete(OutputStream.nullOutputStream());
    closeQuietly(client);
    closeQuietly(server);
    switches.forEach(faultSwitch -> faultSwitch.remove(this));
    wake();
  }

  private void forwardRequests(InputStream requests) {
    DelayedWriter delayed = new DelayedWriter(upstream.delay());
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count; (count = read(requests, buffer)) >= 0; ) {
      sends.increment();
      byte[] bytes = interceptor.request(Arrays.copyOf(buffer, count), this);
      if (!awaitUnblocked(Direction.REQUEST, true)) {
        return;
      }
      delayed.submit(() -> write(toServer.join(), bytes));
    }
    delayed.drain();
    clientLeft = true;
    if (awaitUnblocked(Direction.REQUEST, false)) {
      toServer.join();
      try {
        // Only this direction is closed, because the client may still be reading replies.
        if (server != null) {
          server.shutdownOutput();
        }
      } catch (IOException e) {
        close();
      }
    }
  }

  private void forwardReplies(OutputStream toClient) {
    try {
      // The server does not learn of a connection that was made into a black hole.
      if (awaitUnblocked(Direction.REQUEST, false)) {
        InputStream replies = connect();
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count; (count = read(replies, buffer)) >= 0; ) {
          byte[] bytes = interceptor.reply(Arrays.copyOf(buffer, count));
          if (!awaitUnblocked(Direction.REPLY, true)) {
            return;
          }
          write(toClient, bytes);
        }
      }
    } catch (IOException expected) {
      // The server is down, which the client learns from the close.
    } finally {
      awaitUnblocked(Direction.REPLY, false);
      close();
    }
  }

  private InputStream connect() throws IOException {
    Socket plain = upstream.connect();
    server = plain;
    if (closed) {
      plain.close();
    }
    Socket serverSide = upstream.decrypted() ? Tls.get().asClient(plain) : plain;
    toServer.complete(serverSide.getOutputStream());
    return serverSide.getInputStream();
  }

  /** Waits until every switch lets this direction through. False if the connection closed. */
  private boolean awaitUnblocked(Direction direction, boolean withBytes) {
    if (isStopped(direction)) {
      synchronized (this) {
        try {
          if (withBytes) {
            holding.add(direction);
          }
          while (!closed && isStopped(direction)) {
            wait();
          }
        } catch (InterruptedException e) {
          close();
        } finally {
          if (withBytes) {
            holding.remove(direction);
          }
        }
      }
    }
    return !closed;
  }

  private boolean isStopped(Direction direction) {
    for (FaultSwitch faultSwitch : switches) {
      if (faultSwitch.stops(direction)) {
        return true;
      }
    }
    return false;
  }

  /** A reset counts as the end of the stream, so that a fault keeps it back like any close. */
  private static int read(InputStream in, byte[] buffer) {
    try {
      return in.read(buffer);
    } catch (IOException e) {
      return -1;
    }
  }

  private static void write(OutputStream out, byte[] bytes) {
    try {
      out.write(bytes);
    } catch (IOException expected) {
      // That side is gone. Its reader closes the connection, after passing on what it had sent.
    }
  }

  private static void closeQuietly(@Nullable Socket socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException expected) {
      // There is nothing more to do with it.
    }
  }
}
