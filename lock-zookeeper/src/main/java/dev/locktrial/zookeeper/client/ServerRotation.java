package dev.locktrial.zookeeper.client;

import dev.locktrial.spi.Scheduler;
import dev.locktrial.url.Address;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.client.HostProvider;
import org.apache.zookeeper.client.StaticHostProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the client which server to try next and when, and notes when each attempt began. */
public final class ServerRotation implements HostProvider {
  private static final Logger LOG = LoggerFactory.getLogger(ServerRotation.class);
  private static final long LONGEST_PAUSE = Duration.ofSeconds(1).toNanos();

  private final HostProvider rotation;
  private final Scheduler clock;
  private final long longestPause;
  private volatile boolean attempted;
  private volatile long attemptedAt;
  private volatile long connectedSince;
  private volatile @Nullable Thread ioThread;
  private volatile @Nullable Address attemptedServer;
  private volatile @Nullable Address connectedServer;

  public ServerRotation(List<Address> addresses, Duration lease, Scheduler clock) {
    this.longestPause = Math.min(LONGEST_PAUSE, lease.toNanos() / 40);
    this.clock = clock;
    this.rotation =
        new StaticHostProvider(
            addresses.stream()
                .map(address -> InetSocketAddress.createUnresolved(address.host(), address.port()))
                .toList());
  }

  /** A time before the leader last accepted this client's session on a new connection. */
  public long connectedSince() {
    return connectedSince;
  }

  public Optional<Address> connectedTo() {
    return Optional.ofNullable(connectedServer);
  }

  /** Under TLS the I/O thread is Netty's, which the client stops without waiting for it. */
  public void awaitIoThread(Duration timeout) throws InterruptedException {
    Thread thread = ioThread;
    if (thread != null) {
      thread.join(timeout);
    }
  }

  @Override
  public InetSocketAddress next(long spinDelay) {
    if (attempted) {
      // Random, so that a dead server's clients do not all reach the next one at once.
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longestPause + 1));
    }
    attempted = true;
    skipReconnectSleep();
    InetSocketAddress next = rotation.next(0);
    attemptedServer = new Address(next.getHostString(), next.getPort());
    attemptedAt = clock.now();
    return next;
  }

  @Override
  public void onConnected() {
    connectedSince = attemptedAt;
    connectedServer = attemptedServer;
    ioThread = Thread.currentThread();
    rotation.onConnected();
  }

  @Override
  public int size() {
    return rotation.size();
  }

  @Override
  public boolean updateServerList(Collection<InetSocketAddress> all, InetSocketAddress current) {
    return rotation.updateServerList(all, current);
  }

  /**
   * ZooKeeper's client sleeps for up to a second before each reconnection, which alone can use up a
   * short lease. It has no setting for that, only a private flag of the thread that calls {@link
   * #next}. Without the flag, reconnecting is only slower, and {@code ReconnectSleepTest} fails.
   */
  private static void skipReconnectSleep() {
    Thread sender = Thread.currentThread();
    try {
      Field flag = sender.getClass().getDeclaredField("isFirstConnect");
      flag.setAccessible(true);
      flag.setBoolean(sender, true);
    } catch (ReflectiveOperationException | RuntimeException e) {
      LOG.debug("This ZooKeeper client will sleep before it reconnects", e);
    }
  }
}
