package dev.locktrial.zookeeper;

import static java.util.stream.Collectors.joining;

import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import dev.locktrial.zookeeper.client.Credentials;
import dev.locktrial.zookeeper.client.ServerRotation;
import dev.locktrial.zookeeper.client.Settings;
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
 * Keeps one session open at a time. Curator replaces a session that has expired. Requests go to a
 * session's own handle, because Curator would silently repeat them in the next session.
 */
final class Connection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final Duration SHUTDOWN = Duration.ofSeconds(3);
  private static final Duration AUTHENTICATION_PAUSE = Duration.ofMillis(500);
  private static final WatchedEvent EXPIRY =
      new WatchedEvent(Watcher.Event.EventType.None, Watcher.Event.KeeperState.Expired, null);

  private final Settings settings;
  private final StoreContext context;
  private final ServerRotation servers;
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
    this.servers = new ServerRotation(settings.servers, context.term(), context.scheduler());
    // The client multiplies the timeout by four in an int.
    int timeout = (int) Math.min(context.term().toMillis(), Integer.MAX_VALUE / 4);
    curator =
        CuratorFrameworkFactory.builder()
            .connectString(settings.servers.stream().map(Address::toString).collect(joining(",")))
            .sessionTimeoutMs(timeout)
            .connectionTimeoutMs(timeout)
            .retryPolicy(new RetryNTimes(0, 0))
            // Stay with the URL's addresses: those that the servers use among themselves may be
            // unreachable.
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

  @Override
  public void close() {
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

  private ZooKeeper startSession(String hosts, int timeout, Watcher curatorsOwn, boolean readOnly)
      throws IOException {
    Session previous = session;
    if (previous != null) {
      previous.end(Session.EXPIRED);
    }
    synchronized (this) {
      if (closed) {
        throw new IOException("The service is closed");
      }
      curatorsWatcher = curatorsOwn;
      // The handle reports events before its constructor has returned.
      CompletableFuture<Session> started = new CompletableFuture<>();
      Watcher watcher =
          event -> {
            Session observed = started.join();
            if (observed.failedToAuthenticate()) {
              abandon(observed);
            } else {
              observe(observed, event);
              curatorsOwn.process(event);
            }
          };
      ZooKeeper handle =
          new ZooKeeper(hosts, timeout, watcher, false, servers, settings.clientConfig()) {
            // Closing deletes the session's nodes, so its leases must end first.
            @Override
            public synchronized void close() throws InterruptedException {
              started.join().end(Session.EXPIRED);
              super.close();
            }
          };
      settings.credentials.ifPresent(given -> given.present(handle));
      Session next = new Session(handle, ++sessions, settings, context, previous);
      session = next;
      started.complete(next);
      return handle;
    }
  }

  /**
   * A handle never recovers from a failed authentication, even one that was only a broken
   * connection, and Curator replaces a handle only when told that it has expired.
   */
  private void abandon(Session failed) {
    String reason = "authentication with ZooKeeper failed";
    if (failed.end(reason) && established) {
      failed.runAfter(AUTHENTICATION_PAUSE.toNanos(), () -> replace(failed, reason));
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
