package dev.locktrial.engine;

import dev.locktrial.DistributedLock;
import dev.locktrial.Guarantees;
import dev.locktrial.LockService;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.LockUrl;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Threads;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/** The one {@link LockService}: it puts a backend's store under the shared rules. */
public final class Engine implements LockService {
  private static final Duration SHORTEST_TERM = Duration.ofMillis(100);
  private static final Duration LONGEST_TERM = Duration.ofHours(24);
  private static final Duration THREAD_PATIENCE = Duration.ofSeconds(3);

  private final Threads threads;
  private final Runnable stopTimer;
  private final Callbacks callbacks;
  private final Gates gates;
  private final StoreLine line;
  private final ThreadHolds holds = new ThreadHolds();
  private final AtomicBoolean closed = new AtomicBoolean();

  Engine(Backend backend, LockUrl url, Threads threads, Scheduler scheduler, Runnable stopTimer) {
    this.threads = threads;
    this.stopTimer = stopTimer;
    this.callbacks = new Callbacks(threads, scheduler);
    ClaimDirectory directory = new ClaimDirectory();
    StoreContext context =
        new StoreContext(url, newServiceId(), term(url), directory, scheduler, threads);
    this.line = new StoreLine(backend.open(context), context);
    this.gates = new Gates(line, directory, callbacks);
  }

  /** Does the work of {@link LockService#connect}. */
  public static LockService connect(String text, Map<String, String> options) {
    LockUrl url = new LockUrl(text, options);
    Backend backend = Backends.serving(url);
    Threads threads = new Threads();
    SystemScheduler scheduler = new SystemScheduler(threads);
    try {
      return new Engine(backend, url, threads, scheduler, scheduler::stop);
    } catch (RuntimeException e) {
      scheduler.stop();
      throw e;
    }
  }

  @Override
  public DistributedLock mutex(String name) {
    return new Mutex(LockName.of(name), gates, holds, callbacks);
  }

  @Override
  public Guarantees guarantees() {
    return line.guarantees();
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    // An application that is shutting down often interrupts the thread that closes the service.
    boolean interrupted = Thread.interrupted();
    try {
      gates.close();
      line.close();
    } finally {
      stopTimer.run();
      callbacks.close();
      threads.join(THREAD_PATIENCE);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public String toString() {
    return "LockService[" + line + "]";
  }

  private static Duration term(LockUrl url) {
    Duration term = url.duration("lease").orElse(StoreContext.DEFAULT_TERM);
    if (term.compareTo(SHORTEST_TERM) < 0 || term.compareTo(LONGEST_TERM) > 0) {
      throw new IllegalArgumentException("The option lease must be from 100ms to 24h");
    }
    return term;
  }

  private static String newServiceId() {
    UUID random = UUID.randomUUID();
    return HexFormat.of().toHexDigits(random.getMostSignificantBits())
        + HexFormat.of().toHexDigits((int) random.getLeastSignificantBits());
  }
}
