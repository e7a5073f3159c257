package dev.locktrial.sitout;

import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@link Lane} to a server that sits out. At least twice in each sit-out, it does two things that
 * keep the sit-out long enough. Thread-safe.
 *
 * <ul>
 *   <li>It checks in: it records this service's lease on the server, and reads other clients'.
 *   <li>While in use, it opens a new connection to see where the server's address leads. An open
 *       connection outlives a change of address, and would go on renewing leases on the old server
 *       after the new one has begun to grant them.
 * </ul>
 */
public final class WatchedLane<C> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WatchedLane.class);

  /** One connection. {@link #isReplaced} may be called while another method runs. */
  public interface Wire<C> extends Lane.Wire<C> {
    /** Tells this run of this server from any other. */
    String server();

    /**
     * Finds out, on a new connection, whether the URL's address now leads away from this server.
     */
    boolean isReplaced(Duration timeout) throws Exception;

    /**
     * Records this service's term and {@link SitOut#option}.
     *
     * @param keep for how long the server keeps that record
     * @param lastElsewhere how long ago another server answered this service, if it has just moved
     *     here. A sit-out that began before then does not cover that server's grants, so this one
     *     must begin another.
     */
    CheckIn checkIn(Duration keep, Optional<Duration> lastElsewhere, Duration timeout)
        throws Exception;
  }

  /** Opens connections. */
  public interface Dialer<C> {
    Wire<C> dial(Duration timeout) throws Exception;
  }

  /**
   * What a server says of itself and its clients.
   *
   * @param longestShortSitOut among other clients' sit-outs that are shorter than this service's
   *     lease, the longest, or zero. Its clients check in least often, so they are the last to
   *     learn of this lease.
   * @param firstSitOut what is left of a sit-out that began because the server had no state
   * @param deposed whether it cannot grant because another server may have taken over from it
   */
  public record CheckIn(
      Duration longestLease, Duration longestShortSitOut, Duration firstSitOut, boolean deposed) {
    public static CheckIn ofMillis(
        long longestLease, long longestShortSitOut, long firstSitOut, boolean deposed) {
      return new CheckIn(
          Duration.ofMillis(longestLease),
          Duration.ofMillis(longestShortSitOut),
          Duration.ofMillis(firstSitOut),
          deposed);
    }
  }

  /** A server that was in charge, and when the last request that showed this was sent. */
  private record Contact(String server, long sentAt) {}

  private final StoreContext context;
  private final SitOut sitOut;
  private final Dialer<C> dialer;
  private final boolean checksBeforeUse;
  private final Duration interval;
  private final ExecutorService watcher;

  /** An empty command asks for a check-in. */
  private final Lane<Optional<C>> lane;

  private volatile @Nullable Connection latest;
  private volatile @Nullable Contact lastContact;
  private volatile boolean watching;
  private volatile boolean used;

  /** Used by the timer's thread alone. */
  private Future<?> lastLook = CompletableFuture.completedFuture(null);

  /**
   * Makes no connection yet.
   *
   * @param watcher looks at the address. Lanes may share one, and closing any of them shuts it
   *     down.
   * @param checksBeforeUse whether the first request after an idle time waits for that look. Leave
   *     it off if the look asks other servers, since a silent one would then delay the request.
   */
  public WatchedLane(
      StoreContext context,
      SitOut sitOut,
      ExecutorService watcher,
      boolean checksBeforeUse,
      Dialer<C> dialer) {
    this.checksBeforeUse = checksBeforeUse && !sitOut.option().isZero();
    this.context = context;
    this.sitOut = sitOut;
    this.dialer = dialer;
    this.interval = intervalFor(sitOut.option());
    this.watcher = watcher;
    this.lane = new Lane<>(context, this::dial);
  }

  /** Dials, and starts to watch. A lane that is not connected in this way is a plain one. */
  public void connect() throws Exception {
    watching = true;
    try {
      lane.connect();
    } finally {
      // Not earlier, or a check-in would dial beside a slow first connection. A failed one is
      // watched too, because a quorum can do without it for now.
      scheduleWatch();
    }
  }

  /**
   * Ends {@link Backend#open}: refuses a sit-out that is too short, and waits until it is safe and
   * possible to take a first lock.
   *
   * @param lanes those of one store, after {@link #connect}
   * @param needed how many of them must be able to grant
   */
  public static void awaitReadiness(List<? extends WatchedLane<?>> lanes, int needed) {
    WatchedLane<?> any = lanes.get(0);
    any.sitOut.requireToCoverEveryLease();
    List<CheckIn> reports =
        lanes.stream().flatMap((WatchedLane<?> lane) -> lane.lastCheckIn().stream()).toList();
    any.sitOut.awaitFirstGrant(
        reports.stream().map(CheckIn::firstSitOut).sorted().toList().get(needed - 1));

    reports.stream()
        .map(CheckIn::longestShortSitOut)
        .filter(theirs -> !theirs.isZero())
        .max(Duration::compareTo)
        .map(theirs -> intervalFor(theirs).multipliedBy(5).dividedBy(4))
        .ifPresent(any.sitOut::awaitOtherClients);
  }

  /** As {@link Lane#send}. */
  public CompletableFuture<Reply> send(C command, long deadline, boolean callerWaits) {
    used = true;
    Connection open = latest;
    // A look at the address takes several round trips, which the caller's deadline cannot bound.
    boolean quick = open == null || !open.isDueForAddressCheck();
    return lane.send(Optional.of(command), deadline, callerWaits && quick);
  }

  @Override
  public void close() {
    watching = false;
    watcher.shutdownNow();
    lane.close();
  }

  /**
   * A holder must learn of a new server before that server's sit-out ends. The last look at the
   * address is at most one and a half intervals old, or 60% of the sit-out, and the next renewal
   * comes within another 33%.
   */
  private static Duration intervalFor(Duration sitOut) {
    Duration usual = StoreContext.DEFAULT_TERM;
    return (sitOut.isZero() || sitOut.compareTo(usual) > 0 ? usual : sitOut)
        .multipliedBy(2)
        .dividedBy(5);
  }

  private Optional<CheckIn> lastCheckIn() {
    return Optional.ofNullable(latest).map(connection -> connection.lastCheckIn);
  }

  private void scheduleWatch() {
    context.scheduler().at(now() + interval.toNanos(), this::watch);
  }

  private void watch() {
    if (!watching) {
      return;
    }
    scheduleWatch();
    lane.send(Optional.empty(), now() + context.timeout().toNanos(), false);
    Connection open = latest;
    if (used && open != null && !sitOut.option().isZero() && lastLook.isDone()) {
      used = false;
      lastLook = watcher.submit(open::checkAddress);
    }
  }

  private Connection dial(Duration timeout) throws Exception {
    // The server counts back from when the check-in arrives, so the last answer seems more recent
    // than it was, and could start a needless sit-out. This allowance is half the margin by which
    // leases end early.
    Duration transit = context.term().dividedBy(40);
    Connection next = new Connection(dialer.dial(timeout));
    boolean ready = false;
    try {
      if (watching) {
        next.checkIn(
            Optional.ofNullable(lastContact)
                .filter(contact -> !contact.server.equals(next.wire.server()))
                .map(contact -> Duration.ofNanos(now() - contact.sentAt).plus(transit)),
            timeout);
      }
      latest = next;
      ready = true;
      return next;
    } finally {
      if (!ready) {
        next.close();
      }
    }
  }

  private long now() {
    return context.scheduler().now();
  }

  private final class Connection implements Lane.Wire<Optional<C>> {
    final Wire<C> wire;

    volatile @Nullable CheckIn lastCheckIn;
    private volatile long addressCheckedAt = now();
    private volatile boolean replaced;

    Connection(Wire<C> wire) {
      this.wire = wire;
    }

    @Override
    public List<Reply> exchange(List<Optional<C>> batch, Duration timeout) throws Exception {
      List<C> commands = new ArrayList<>(batch.size());
      batch.forEach(command -> command.ifPresent(commands::add));
      if (!commands.isEmpty() && isDueForAddressCheck()) {
        checkAddress();
      }
      if (replaced) {
        throw new IOException("its address now leads to another server");
      }
      if (commands.size() < batch.size()) {
        checkIn(Optional.empty(), timeout);
      }
      List<Reply> replies = new ArrayList<>(batch.size());
      if (!commands.isEmpty()) {
        Contact contact = new Contact(wire.server(), now());
        replies.addAll(wire.exchange(commands, timeout));
        lastContact = contact;
      }
      // Each check-in is owed a reply, which nobody reads.
      for (int i = 0; replies.size() < batch.size(); i++) {
        if (batch.get(i).isEmpty()) {
          replies.add(i, Reply.Found.HELD);
        }
      }
      return replies;
    }

    @Override
    public void close() {
      wire.close();
    }

    void checkIn(Optional<Duration> lastElsewhere, Duration timeout) throws Exception {
      Contact contact = new Contact(wire.server(), now());
      CheckIn report =
          wire.checkIn(context.term().plus(interval.multipliedBy(2)), lastElsewhere, timeout);
      sitOut.noteLongestLease(report.longestLease());
      lastCheckIn = report;
      if (!report.deposed()) {
        lastContact = contact;
      }
    }

    boolean isDueForAddressCheck() {
      return checksBeforeUse && now() - addressCheckedAt > interval.toNanos() * 3 / 2;
    }

    /** A server that takes no more connections must not cost a lease, so a failure is let pass. */
    void checkAddress() {
      long started = now();
      try {
        if (wire.isReplaced(context.timeout())) {
          replaced = true;
        }
        addressCheckedAt = started;
      } catch (Throwable e) {
        LOG.debug("Could not see where {} leads: {}", context.url(), Failures.describe(e));
        addressCheckedAt = now();
      }
    }
  }
}
