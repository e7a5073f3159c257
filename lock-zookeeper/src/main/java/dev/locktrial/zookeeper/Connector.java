package dev.locktrial.zookeeper;

import static java.util.stream.Collectors.joining;

import dev.locktrial.LockInterruptedException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import dev.locktrial.zookeeper.client.AsyncClient;
import dev.locktrial.zookeeper.client.Settings;
import java.io.IOException;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.zookeeper.KeeperException.Code;

/** Waits for a new connection to reach its root, and names the cause if it cannot. */
final class Connector {
  private static final long TIMEOUT = StoreContext.CONNECT_TIMEOUT.toNanos();
  private static final int PROBE_MILLIS = 700;
  private static final int MAX_PROBES = 3;

  private Connector() {}

  /** Opens a connection, and repeats the step until it succeeds or the time is up. */
  static Connection open(
      Settings settings, StoreContext context, Function<Session, CompletableFuture<?>> step) {
    Connection connection = new Connection(settings, context);
    try {
      await(() -> step.apply(connection.session()), settings, context.url());
      connection.markEstablished();
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static void await(
      Supplier<CompletableFuture<?>> attempt, Settings settings, LockUrl url) {
    long start = System.nanoTime();
    int servers = settings.servers.size();
    // One silent server may use up its share of the time, and the next still gets a turn.
    long deadline = start + TIMEOUT * Math.min(2, servers);
    for (int tried = 0; tried < servers || System.nanoTime() - start < TIMEOUT; tried++) {
      try {
        attempt.get().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        return;
      } catch (TimeoutException e) {
        break;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new LockInterruptedException("Interrupted while connecting to " + url, e);
      } catch (ExecutionException e) {
        Code code = AsyncClient.code(e);
        if (code != Code.CONNECTIONLOSS && code != Code.SESSIONEXPIRED) {
          throw new LockUnavailableException(
              "Cannot use " + url + ": " + refusal(AsyncClient.cause(e), settings), e);
        }
      }
    }
    String causes =
        settings.servers.stream()
            .limit(MAX_PROBES)
            .map(server -> server + " " + probe(server, settings))
            .collect(joining("; "));
    throw new LockUnavailableException("Cannot connect to " + url + ": " + causes);
  }

  private static String refusal(Throwable failure, Settings settings) {
    return switch (AsyncClient.code(failure)) {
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
    Socket socket = new Socket();
    try (socket) {
      settings.connect(socket, server, PROBE_MILLIS);
      return "accepts connections but gave no session in time (it may lack a quorum, "
          + (settings.usesTls() ? "" : "need tls=true, ")
          + "need authentication, or not be ZooKeeper)";
    } catch (UnknownHostException _) {
      return "is an unknown host";
    } catch (IOException e) {
      return (socket.isConnected() ? "failed the TLS handshake (" : "is unreachable (")
          + e.getMessage()
          + ")";
    }
  }
}
