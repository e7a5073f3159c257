package dev.locktrial.zookeeper;

import static java.util.stream.Collectors.joining;

import dev.locktrial.LockInterruptedException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.zookeeper.KeeperException.Code;

/** Waits for a new connection to reach its root, and names the cause if it cannot. */
final class FirstContact {
  private static final long PATIENCE = StoreContext.CONNECT_TIMEOUT.toNanos();
  private static final int PROBE_MILLIS = 700;
  private static final int MAX_PROBES = 3;

  private FirstContact() {}

  /** Opens a connection, and takes a first step at its root. */
  static Connection open(
      Settings settings, StoreContext context, Function<Session, CompletableFuture<?>> step) {
    Connection connection = new Connection(settings, context);
    try {
      await(connection, settings, context, step);
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static void await(
      Connection connection,
      Settings settings,
      StoreContext context,
      Function<Session, CompletableFuture<?>> step) {
    long start = System.nanoTime();
    int servers = settings.servers.size();
    // One silent server may use up its share of the time, and the next still gets a turn.
    long deadline = start + PATIENCE * Math.min(2, servers);
    for (int tried = 0; tried < servers || System.nanoTime() - start < PATIENCE; tried++) {
      try {
        step.apply(connection.session()).get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        connection.markEstablished();
        return;
      } catch (TimeoutException e) {
        break;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new LockInterruptedException("Interrupted while connecting to " + context.url(), e);
      } catch (ExecutionException e) {
        Code code = Calls.code(e);
        if (code != Code.CONNECTIONLOSS && code != Code.SESSIONEXPIRED) {
          throw new LockUnavailableException(
              "Cannot use " + context.url() + ": " + refusal(Calls.cause(e), settings), e);
        }
      }
    }
    throw new LockUnavailableException(
        "Cannot connect to "
            + context.url()
            + ": "
            + settings.servers.stream()
                .limit(MAX_PROBES)
                .map(server -> server + " " + probe(server, settings))
                .collect(joining("; ")));
  }

  private static String refusal(Throwable failure, Settings settings) {
    return switch (Calls.code(failure)) {
      case NOAUTH, AUTHFAILED, SESSIONCLOSEDREQUIRESASLAUTH ->
          settings
              .credentials
              .map(given -> given.whyRefused(settings.root))
              .orElse("authentication is required: give a user and a password");
      default -> String.valueOf(failure.getMessage());
    };
  }

  /** ZooKeeper's client only logs why it could not connect, so the attempt is repeated here. */
  private static String probe(Address server, Settings settings) {
    String stage = "is unreachable";
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(server.host(), server.port()), PROBE_MILLIS);
      socket.setSoTimeout(PROBE_MILLIS);
      stage = "failed the TLS handshake";
      if (settings.tls.isPresent()) {
        settings.tls.get().handshake(socket, server);
      }
      return "accepts connections but gave no session in time (it may lack a quorum, "
          + (settings.tls.isPresent() ? "" : "need tls=true, ")
          + "need authentication, or not be ZooKeeper)";
    } catch (UnknownHostException e) {
      return "is an unknown host";
    } catch (IOException e) {
      return stage + " (" + e.getMessage() + ")";
    }
  }
}
