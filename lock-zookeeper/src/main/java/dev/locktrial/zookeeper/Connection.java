package dev.locktrial.zookeeper;

import static java.util.stream.Collectors.joining;

import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One session after another. Curator replaces a session that has expired; requests go to a
 * session's own handle, because Curator's would silently repeat them under the next one.
 */
final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final Duration SHUTDOWN = Duration.ofSeconds(3);
  private static final Duration AUTHENTICATION_PAUSE = Duration.ofMillis(500);
  private static final WatchedEvent EXPIRY =
      new WatchedEvent(Watcher.Event.EventType.None, Watcher.Event.KeeperState.Expired, null);

  private final Settings settings;
  private final StoreContext context;
  private final Servers servers;
  private final CuratorFramework curator;
  private volatile @Nullable Session session;
  private volatile @Nullable Duration granted;
  private volatile @Nullable Watcher curatorsWatcher;
  private volatile boolean established;
  private int sessions;
  private boolean closed;

  Connection(Settings settings, StoreContext context) {
    this.settings = settings;
    this.context = context;
    this.servers = new Servers(settings.servers, context.term(), context.scheduler());
    // The client multiplies the timeout by four in an int.
    int timeout = (int) Math.min(context.term().toMillis(), Integer.MAX_VALUE / 4);
    curator =
        CuratorFrameworkFactory.builder()
            .connectString(settings.servers.stream().map(Address::toString).collect(joining(",")))
            .sessionTimeoutMs(timeout)
            .connectionTimeoutMs(timeout)
            .retryPolicy(new RetryNTimes(0, 0))
            // The addresses that servers know each other by may not be the ones that reach them.
            .ensembleTracker(false)
            .threadFactory(context.threads().named("zookeeper"))
            .waitForShutdownTimeoutMs((int) SHUTDOWN.toMillis())
            .zookeeperFactory(this::startSession)
            .build();
    curator.start();
  }

  /** Until this is called, refused credentials are final, so that connecting can report them. */
  void markEstablished() {
    established = true;
  }

  Session session() {
    return Objects.requireNonNull(session, "Curator has started no session");
  }

  /** The shortest timeout that any server has granted, which is safe under every session. */
  Duration sessionTimeout() {
    return Objects.requireNonNullElse(granted, context.term());
  }

  /** The address of the server that was last connected to, as the URL names it. */
  Optional<Address> server() {
    return servers.connectedTo();
  }

  /** Ends a session that Curator has no reason to end, and has it start another. */
  void replace(Session unwanted, String reason) {
    unwanted.end(reason);
    Runnable expire =
        () -> {
          if (session == unwanted) {
            Objects.requireNonNull(curatorsWatcher).process(EXPIRY);
          }
        };
    context.threads().named("zookeeper").newThread(expire).start();
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    session().end("the service was closed");
    // An interrupt would skip the request that ends the session, and leave its locks held.
    boolean interrupted = Thread.interrupted();
    try {
      curator.close();
      servers.awaitIoThread(SHUTDOWN);
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      settings.credentials.ifPresent(Credentials::withdraw);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private ZooKeeper startSession(String hosts, int timeout, Watcher curators, boolean readOnly)
      throws IOException {
    Session previous = session;
    if (previous != null) {
      previous.end(Session.EXPIRED);
    }
    synchronized (this) {
      if (closed) {
        throw new IOException("The service is closed");
      }
      curatorsWatcher = curators;
      // The handle reports events before its constructor has returned.
      CompletableFuture<Session> started = new CompletableFuture<>();
      Watcher watcher =
          event -> {
            Session observed = started.join();
            if (observed.failedToAuthenticate()) {
              abandon(observed);
            } else {
              observe(observed, event);
              curators.process(event);
            }
          };
      ZooKeeper client =
          new ZooKeeper(hosts, timeout, watcher, false, servers, settings.clientConfig()) {
            // Closing deletes the session's nodes, so its leases must end first.
            @Override
            public synchronized void close() throws InterruptedException {
              started.join().end(Session.EXPIRED);
              super.close();
            }
          };
      settings.credentials.ifPresent(given -> given.present(client));
      Session next = new Session(client, ++sessions, settings, context, previous);
      session = next;
      started.complete(next);
      return client;
    }
  }

  /**
   * A handle never recovers from a failed authentication, even one that was only a broken
   * connection, and Curator replaces a handle only when told that it has expired.
   */
  private void abandon(Session failed) {
    String reason = "authentication with ZooKeeper failed";
    if (failed.end(reason) && established) {
      context
          .scheduler()
          .at(
              context.scheduler().now() + AUTHENTICATION_PAUSE.toNanos(),
              () -> replace(failed, reason));
    }
  }

  private void observe(Session observed, WatchedEvent event) {
    if (event.getState() == Watcher.Event.KeeperState.Expired) {
      observed.end(Session.EXPIRED);
    } else if (event.getState() == Watcher.Event.KeeperState.SyncConnected) {
      Duration timeout = observed.negotiatedTimeout();
      // Zero means that the session has expired since the event was queued.
      if (timeout.compareTo(Duration.ZERO) > 0) {
        noteGranted(timeout);
        observed.connected(servers.connectedSince(), timeout);
      }
    }
  }

  private synchronized void noteGranted(Duration timeout) {
    if (granted == null || timeout.compareTo(granted) < 0) {
      granted = timeout;
      if (timeout.toMillis() != context.term().toMillis()) {
        LOG.warn(
            "{} granted a session timeout of {} ms in place of lease={}ms, so that is how long a"
                + " lock outlives its holder",
            context.url(),
            timeout.toMillis(),
            context.term().toMillis());
      }
    }
  }
}
