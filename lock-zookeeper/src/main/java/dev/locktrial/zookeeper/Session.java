package dev.locktrial.zookeeper;

import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.StoreEvents;
import dev.locktrial.zookeeper.client.AsyncClient;
import dev.locktrial.zookeeper.client.Settings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** One ZooKeeper session and all state that ends with it, so that no grant outlives it. */
final class Session {
  static final String EXPIRED = "its ZooKeeper session expired";

  /** Counts the sessions of one service. */
  final int number;

  final AsyncClient client;
  final Heartbeat heartbeat;
  final WriteBatcher writes;
  final RootNode root;
  final SitOut sitOut;
  final SitOutTimer sitOutTimer;
  final Registration registration;
  final QueueAppender appender;
  final SessionClaims claims;
  final SessionLatches latches;
  final StoreEvents events;
  final Scheduler scheduler;
  private final ZooKeeper handle;
  private final AtomicBoolean hasConnected = new AtomicBoolean();
  private final AtomicBoolean ended = new AtomicBoolean();

  Session(
      ZooKeeper handle,
      int number,
      Settings settings,
      StoreContext context,
      @Nullable Session previous) {
    this.handle = handle;
    this.number = number;
    events = context.events();
    scheduler = context.scheduler();
    client = new AsyncClient(handle);
    heartbeat = new Heartbeat(scheduler, client::sync);
    writes = new WriteBatcher(client, heartbeat, settings.root);
    root = previous == null ? new RootNode(client, settings) : previous.root.forNextSession(client);
    sitOut = previous == null ? new SitOut(context, settings.sitOut) : previous.sitOut;
    sitOutTimer = previous == null ? new SitOutTimer(sitOut) : previous.sitOutTimer;
    registration = new Registration(this, context.term(), context.serviceId());
    appender = new QueueAppender(client, writes, root);
    claims = new SessionClaims(this, settings.maxSessionBytes);
    latches = new SessionLatches(this, context.keepLatches());
  }

  CompletableFuture<Reply> send(Request request) {
    return request.claim().mode().rule() == Mode.Rule.LATCH
        ? latches.send(request)
        : claims.send(request);
  }

  Duration negotiatedTimeout() {
    return Duration.ofMillis(handle.getSessionTimeout());
  }

  void connected(long since, Duration timeout) {
    heartbeat.connected(since, timeout);
    if (hasConnected.getAndSet(true)) {
      registration.reconnected();
      claims.deleteStrayNodes();
    }
    events.wakeAll();
  }

  void runAfter(long nanos, Runnable task) {
    scheduler.at(scheduler.now() + nanos, task);
  }

  boolean hasEnded() {
    return ended.get();
  }

  /** The event that tells of this may carry no state, so the handle is asked. */
  boolean failedToAuthenticate() {
    return handle.getState() == ZooKeeper.States.AUTH_FAILED;
  }

  /** Returns whether this call was the one that ended it. */
  boolean end(String reason) {
    boolean first = ended.compareAndSet(false, true);
    // Every call does this, since an Error may have cut the first one short.
    claims.loseAll(reason);
    heartbeat.stop();
    return first;
  }
}
