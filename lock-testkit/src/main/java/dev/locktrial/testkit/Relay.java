package dev.locktrial.testkit;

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
final class Relay {
  enum Direction {
    REQUEST,
    REPLY
  }

  private static final int BUFFER_BYTES = 16 * 1024;
  static final ExecutorService THREADS =
      Executors.newCachedThreadPool(new Threads().named("proxy"));

  private final Socket client;
  private final Upstream upstream;
  private final Tap tap;
  private final LongAdder sends;
  private final CopyOnWriteArrayList<Valve> valves = new CopyOnWriteArrayList<>();
  private final Set<Direction> holding = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<OutputStream> toServer = new CompletableFuture<>();
  private volatile @Nullable Socket server;
  private volatile boolean clientLeft;
  private volatile boolean closed;

  Relay(Socket client, Upstream upstream, LongAdder sends) {
    this.sends = sends;
    this.client = client;
    this.upstream = upstream;
    tap = upstream.taps().get();
  }

  /** Puts this connection under one more valve, which also governs the bytes now in hand. */
  void join(Valve valve) {
    if (valves.addIfAbsent(valve)) {
      valve.add(this);
      if (closed) {
        valve.remove(this);
      }
    }
  }

  void start() {
    try {
      client.setTcpNoDelay(true);
      Socket near = upstream.decrypted() ? Tls.get().asServer(client) : client;
      InputStream requests = near.getInputStream();
      OutputStream replies = near.getOutputStream();
      THREADS.execute(() -> carryRequests(requests));
      THREADS.execute(() -> carryReplies(replies));
    } catch (IOException e) {
      close();
    }
  }

  boolean hasClient() {
    return !clientLeft;
  }

  boolean isHeldBy(Valve valve) {
    return holding.stream().anyMatch(valve::stops);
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
    valves.forEach(valve -> valve.remove(this));
    wake();
  }

  private void carryRequests(InputStream requests) {
    DelayLine line = new DelayLine(upstream.delay());
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count; (count = read(requests, buffer)) >= 0; ) {
      sends.increment();
      byte[] bytes = tap.request(Arrays.copyOf(buffer, count), this);
      if (!awaitPassage(Direction.REQUEST, true)) {
        return;
      }
      line.pass(() -> write(toServer.join(), bytes));
    }
    line.drain();
    clientLeft = true;
    if (awaitPassage(Direction.REQUEST, false)) {
      toServer.join();
      try {
        // Only half, because the client may still be reading. The server's close ends the relay.
        if (server != null) {
          server.shutdownOutput();
        }
      } catch (IOException e) {
        close();
      }
    }
  }

  private void carryReplies(OutputStream toClient) {
    try {
      // The server does not learn of a connection that was made into a black hole.
      if (awaitPassage(Direction.REQUEST, false)) {
        InputStream replies = connect();
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count; (count = read(replies, buffer)) >= 0; ) {
          byte[] bytes = tap.reply(Arrays.copyOf(buffer, count));
          if (!awaitPassage(Direction.REPLY, true)) {
            return;
          }
          write(toClient, bytes);
        }
      }
    } catch (IOException expected) {
      // The server is down, which the client learns from the close.
    } finally {
      awaitPassage(Direction.REPLY, false);
      close();
    }
  }

  private InputStream connect() throws IOException {
    Socket plain = upstream.connect();
    server = plain;
    if (closed) {
      plain.close();
    }
    Socket far = upstream.decrypted() ? Tls.get().asClient(plain) : plain;
    toServer.complete(far.getOutputStream());
    return far.getInputStream();
  }

  /** Waits until every valve lets this direction through. False if the relay closed instead. */
  private boolean awaitPassage(Direction direction, boolean withBytes) {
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
    for (Valve valve : valves) {
      if (valve.stops(direction)) {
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
      // That side is gone. What it sent before must still arrive, so its reader ends the relay.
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
