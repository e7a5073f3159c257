package dev.locktrial.zookeeper;

import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.StoreEvents;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** One ZooKeeper session and all that ends with it, so that no grant can reach the next one. */
final class Session {
  static final String EXPIRED = "its ZooKeeper session expired";

  /** Counts the sessions of one service. */
  final int number;

  final Calls calls;
  final Heartbeat heartbeat;
  final Writes writes;
  final Root root;
  final SitOut sitOut;
  final SitOutTimer sitOutTimer;
  final Registration registration;
  final Parents parents;
  final Tickets tickets;
  final LatchNodes latches;
  final StoreEvents events;
  final Scheduler scheduler;
  private final ZooKeeper client;
  private final AtomicBoolean hasConnected = new AtomicBoolean();
  private final AtomicBoolean ended = new AtomicBoolean();

  Session(
      ZooKeeper client,
      int number,
      Settings settings,
      StoreContext context,
      @Nullable Session previous) {
    this.client = client;
    this.number = number;
    events = context.events();
    scheduler = context.scheduler();
    calls = new Calls(client);
    heartbeat = new Heartbeat(scheduler, calls::sync);
    writes = new Writes(calls, heartbeat, settings.root);
    root = previous == null ? new Root(calls, settings) : previous.root.through(calls);
    sitOut = previous == null ? new SitOut(context, settings.sitOut) : previous.sitOut;
    sitOutTimer = previous == null ? new SitOutTimer(sitOut) : previous.sitOutTimer;
    registration = new Registration(this, context.term(), context.serviceId());
    parents = new Parents(calls, writes, root);
    tickets = new Tickets(this, settings.maxSessionBytes);
    latches = new LatchNodes(this, context.keepLatches());
  }

  CompletableFuture<Reply> send(Request request) {
    return request.claim().mode().rule() == Mode.Rule.LATCH
        ? latches.send(request)
        : tickets.send(request);
  }

  Duration negotiatedTimeout() {
    return Duration.ofMillis(client.getSessionTimeout());
  }

  void connected(long since, Duration timeout) {
    heartbeat.connected(since, timeout);
    if (hasConnected.getAndSet(true)) {
      registration.reconnected();
      tickets.deleteStrayNodes();
    }
    events.wakeAll();
  }

  boolean hasEnded() {
    return ended.get();
  }

  /** The event that tells of this may carry no state, so the handle is asked. */
  boolean failedToAuthenticate() {
    return client.getState() == ZooKeeper.States.AUTH_FAILED;
  }

  /** Returns whether this call was the one that ended it. */
  boolean end(String reason) {
    boolean first = ended.compareAndSet(false, true);
    // Every call does this, since an Error may have cut the first one short.
    tickets.loseAll(reason);
    heartbeat.stop();
    return first;
  }
}
