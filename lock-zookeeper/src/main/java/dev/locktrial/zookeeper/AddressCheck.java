package dev.locktrial.zookeeper;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Failures;
import dev.locktrial.url.Address;
import dev.locktrial.zookeeper.client.NodeProbe;
import dev.locktrial.zookeeper.client.Settings;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a session whose server's address has been given to another ensemble. An open connection
 * outlives that change, and would go on renewing leases after the other one's sit-out. Thread-safe.
 *
 * <p>It asks, on a new connection, for the node that records the session's lease.
 */
final class AddressCheck {
  private static final Logger LOG = LoggerFactory.getLogger(AddressCheck.class);
  private static final String MOVED =
      "the address of its ZooKeeper server leads to another ensemble";

  private final Connection connection;
  private final Settings settings;
  private final StoreContext context;
  private final ThreadPoolExecutor checker;
  private final long interval;
  private final AtomicLong startedAt;

  AddressCheck(Connection connection, Settings settings, StoreContext context) {
    this.connection = connection;
    this.settings = settings;
    this.context = context;
    checker = context.threads().pool("watch", 1);
    checker.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    // This, plus the time until a holder's next renewal, is well below the shortest sit-out.
    long term = Heartbeat.term(connection.sessionTimeout()).toNanos();
    interval = Math.max(context.term().toNanos(), term) * 3 / 10;
    startedAt = new AtomicLong(context.scheduler().now());
  }

  /** Called for each request, so an idle service makes no check. It does not wait for one. */
  void startIfDue() {
    long last = startedAt.get();
    long now = context.scheduler().now();
    if (now - last > interval
        && !settings.sitOut.isZero()
        && startedAt.compareAndSet(last, now)
        && checker.getQueue().isEmpty()) {
      checker.execute(this::check);
    }
  }

  void close() {
    checker.shutdownNow();
  }

  /** A failure is only logged: a server that takes no more connections must not cost a lease. */
  private void check() {
    Session session = connection.session();
    try {
      Address server = connection.server().orElseThrow();
      long created = leaseNodeZxid(session);
      // Reading the node again shows that it was not merely deleted and recreated on our own
      // ensemble.
      if (NodeProbe.isMissing(session.registration.leasePath(), server, settings, context.timeout())
          && leaseNodeZxid(session) == created) {
        connection.replace(session, MOVED);
        LOG.warn("{} now leads to another ensemble, so this service leaves the old one", server);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } catch (Exception e) {
      LOG.debug("Could not see where {} leads: {}", context.url(), Failures.describe(e));
    }
  }

  private long leaseNodeZxid(Session session)
      throws ExecutionException, InterruptedException, TimeoutException {
    session.client.sync();
    var read = session.client.read(session.registration.leasePath(), null);
    return read.get(context.timeout().toNanos(), NANOSECONDS).getStat().getCzxid();
  }
}
