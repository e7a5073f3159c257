package dev.locktrial.engine;

import dev.locktrial.DistributedLock;
import dev.locktrial.DistributedReadWriteLock;
import dev.locktrial.Guarantees;
import dev.locktrial.Kind;
import dev.locktrial.Latch;
import dev.locktrial.LockListener;
import dev.locktrial.LockService;
import dev.locktrial.encoding.ServiceIds;
import dev.locktrial.engine.runtime.ServiceThreads;
import dev.locktrial.engine.runtime.SystemScheduler;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one {@link LockService}: it checks arguments, and puts the engine together on a store. */
public final class Engine implements LockService {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final Duration IDLE_POLL = Duration.ofMillis(50);
  private static final Duration THREAD_PATIENCE = Duration.ofSeconds(3);

  private final ServiceThreads threads;
  private final Set<Kind> kinds;
  private final StoreClient store;
  private final LocalQueues queues;
  private final ThreadHolds holds = new ThreadHolds();
  private final Acquirer acquirer;
  private final Latches latches;
  private final AtomicBoolean closed = new AtomicBoolean();

  Engine(Backend backend, LockUrl url, ServiceThreads threads, List<LockListener> users) {
    ClaimDirectory directory = new ClaimDirectory();
    Listeners listeners = new Listeners(users, threads);
    StoreContext context =
        new StoreContext(
            url,
            ServiceIds.next(),
            Backends.termOf(url),
            directory,
            threads.scheduler(),
            threads.factory());
    // Read now, so that a bad value fails the connection and not the first latch.
    context.keepLatches();
    this.threads = threads;
    this.kinds = Collections.unmodifiableSet(EnumSet.copyOf(backend.kinds()));
    this.store = new StoreClient(backend.open(context), context);
    this.queues = new LocalQueues(store, directory, listeners);
    this.acquirer = new Acquirer(queues, store, holds, listeners, threads.completions());
    this.latches = new Latches(queues, acquirer, store);
  }

  /** Does the work of {@link LockService#connect}. */
  public static LockService connect(
      String text, Map<String, String> options, List<LockListener> listeners) {
    LockUrl url = new LockUrl(text, options);
    Backend backend = Backends.serving(url);
    Threads threads = new Threads();
    SystemScheduler scheduler = new SystemScheduler(threads);
    try {
      Engine engine = new Engine(backend, url, ServiceThreads.on(threads, scheduler), listeners);
      scheduler.everySecond(engine::repair);
      return engine;
    } catch (RuntimeException | Error e) {
      scheduler.stop();
      throw e;
    }
  }

  @Override
  public DistributedLock mutex(String name) {
    return lock(Target.mutex(name, Mode.EXCLUSIVE));
  }

  @Override
  public DistributedLock fairMutex(String name) {
    require(Kind.FAIR_MUTEX);
    return lock(Target.mutex(name, Mode.FAIR));
  }

  @Override
  public DistributedLock multiLock(String... names) {
    requireCount("A multi-lock must have from %d to %d names, not %d", 1, MAX_COUNT, names.length);
    List<Target> targets =
        Stream.of(names)
            .distinct()
            .map(name -> Target.mutex(name, Mode.EXCLUSIVE))
            .sorted(Comparator.comparing(Target::id))
            .toList();
    return new EngineLock(targets, acquirer, holds);
  }

  @Override
  public DistributedReadWriteLock readWriteLock(String name) {
    record Sides(DistributedLock read, DistributedLock write) implements DistributedReadWriteLock {}

    require(Kind.READ_WRITE_LOCK);
    Target write = Target.write(name);
    return new Sides(lock(Target.read(write.name())), lock(write));
  }

  @Override
  public DistributedLock semaphore(String name, int permits) {
    require(Kind.SEMAPHORE);
    return permits(name, permits, null);
  }

  @Override
  public DistributedLock expiringSemaphore(String name, int permits, Duration lifetime) {
    require(Kind.EXPIRING_SEMAPHORE);
    if (lifetime.compareTo(Duration.ofMillis(1)) < 0 || lifetime.compareTo(Waiter.FOR_EVER) > 0) {
      throw new IllegalArgumentException(
          "A permit must last from a millisecond to a hundred years, not " + lifetime);
    }
    return permits(name, permits, lifetime);
  }

  @Override
  public Latch latch(String name, int count) {
    require(Kind.LATCH);
    requireCount("A latch must have a count from %d to %d, not %d", 0, MAX_COUNT, count);
    return latches.of(Target.latch(name, count));
  }

  @Override
  public Set<Kind> kinds() {
    return kinds;
  }

  @Override
  public Guarantees guarantees() {
    return store.guarantees();
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    // An application that is shutting down often interrupts the thread that closes the service.
    boolean interrupted = Thread.interrupted();
    try {
      queues.close();
      store.close();
    } finally {
      threads.stop().run();
      threads.factory().join(THREAD_PATIENCE);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void closeWhenIdle() {
    queues.admitNoMore();
    Thread caller = Thread.currentThread();
    Predicate<GrantLease> inUse =
        lease -> !caller.equals(lease.taker) || holds.isTiedTo(caller, lease);
    if (!queues.hasLease(inUse)) {
      close();
      return;
    }
    LOG.warn("{} stays open until its last lease is closed, or the process ends", this);
    Runnable closeAfterLast =
        () -> {
          while (queues.hasLease(inUse)) {
            LockSupport.parkNanos(IDLE_POLL.toNanos());
          }
          close();
        };
    threads.factory().named("closing").newThread(closeAfterLast).start();
  }

  @Override
  public String toString() {
    return "LockService[" + store + "]";
  }

  /** As {@link LocalQueue#repair}, for every lock that is in use. */
  void repair() {
    queues.repair();
    store.repair();
  }

  private DistributedLock permits(String name, int permits, @Nullable Duration lifetime) {
    requireCount("A semaphore must have from %d to %d permits, not %d", 1, MAX_PERMITS, permits);
    return lock(Target.permit(name, permits, lifetime));
  }

  private DistributedLock lock(Target target) {
    return new EngineLock(List.of(target), acquirer, holds);
  }

  private void require(Kind kind) {
    if (!kinds.contains(kind)) {
      throw new UnsupportedOperationException(
          "The %s backend has no safe %s. Of those on the class path, these have one: %s"
              .formatted(
                  guarantees().backend(),
                  kind.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                  String.join(", ", Backends.namesOfThoseWith(kind))));
    }
  }

  private static void requireCount(String complaint, int least, int most, int count) {
    if (count < least || count > most) {
      throw new IllegalArgumentException(complaint.formatted(least, most, count));
    }
  }
}
