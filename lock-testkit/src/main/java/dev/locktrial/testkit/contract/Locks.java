package dev.locktrial.testkit.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.awaitility.core.ConditionFactory;

/** The steps that tests of locks share. */
public final class Locks {
  /** The term that the contract expects of a backend's URL. */
  public static final Duration TERM = Duration.ofSeconds(2);

  /** Options for that term, on a backend that sits out. */
  public static final String SHORT_TERM_AND_SIT_OUT = "lease=2s&sitOut=2s";

  /** A wait so long that it runs out only if the lock is broken. */
  public static final Duration PATIENCE = Duration.ofSeconds(30);

  private Locks() {}

  public static String newName() {
    return "lock-" + UUID.randomUUID();
  }

  /** Appends {@code name=value} pairs to a URL that may already have some. */
  public static String with(String url, String options) {
    return LockUrl.withOptions(url, options);
  }

  /** Connects, and takes a lock once: any sit-out is then over and the connection is warm. */
  public static LockService ready(String url) {
    LockService service = LockService.connect(url);
    try {
      take(service, newName()).close();
      return service;
    } catch (RuntimeException e) {
      service.close();
      throw e;
    }
  }

  public static Lease take(LockService service, String name) {
    return service.mutex(name).acquire(PATIENCE);
  }

  /** Whether one attempt gets the lock. It is released again. */
  public static boolean isFree(LockService service, String name) {
    return service.mutex(name).tryAcquire(Duration.ZERO).map(Locks::tokenOf).isPresent();
  }

  /** Starts to wait for a lock that is held, and returns once the store has seen the claim. */
  public static CompletableFuture<Lease> queue(LockService service, String name) {
    return queue(service.mutex(name));
  }

  public static CompletableFuture<Lease> queue(DistributedLock lock) {
    CompletableFuture<Lease> lease = lock.acquireAsync(PATIENCE);
    // This waiter is behind the first, so the store has seen that one by the time of its "busy".
    assertThatThrownBy(lock.acquireAsync(Duration.ofMillis(100))::join)
        .hasCauseInstanceOf(LockTimeoutException.class);
    return lease;
  }

  /** Closes the lease, and gives its token. */
  public static long tokenOf(Lease lease) {
    lease.close();
    return lease.fencingToken();
  }

  public static <T> Future<T> inBackground(Callable<T> task) {
    FutureTask<T> result = new FutureTask<>(task);
    Thread.ofPlatform().name("test-caller").daemon().start(result);
    return result;
  }

  public static <T> T result(Future<T> future) {
    return result(future, PATIENCE.plus(TERM));
  }

  public static <T> T result(Future<T> future, Duration within) {
    try {
      return future.get(within.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new AssertionError("No result within " + within, e);
    }
  }

  /** Polls on the test's own thread, and leaves other tests' threads alone. */
  public static ConditionFactory eventually() {
    return await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(10))
        .atMost(PATIENCE);
  }

  public static void assertValidThroughout(Lease lease, Duration time) {
    eventually()
        .failFast("the lease was lost", () -> !lease.isValid())
        .during(time)
        .until(() -> true);
  }

  public static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }
}
